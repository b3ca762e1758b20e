#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/graph/diagnostic.hpp"

namespace morphflow {

std::filesystem::path program_path();

// The names of the graphs that come with the program.
std::vector<std::string> shipped_graphs();

// A file, or else the shipped graph of that name. Throws InputError.
Source find_graph(const std::filesystem::path& name);

// The text of a graph's file and of its subgraphs', as JSON. Paths in the thawed graph mean what they did.
std::string freeze_graph(const std::filesystem::path& name, const std::vector<std::string>& overrides);
Source thaw_graph(const std::filesystem::path& file);

// What a graph's params and sweeps are, for --help. With no name, which graphs are shipped.
std::string graph_help_text(const std::filesystem::path& name);

}  // namespace morphflow
