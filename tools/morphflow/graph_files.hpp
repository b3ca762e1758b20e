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

// What a graph's params and sweeps are, for --help. With no name, which graphs are shipped.
std::string graph_help_text(const std::filesystem::path& name);

}  // namespace morphflow
