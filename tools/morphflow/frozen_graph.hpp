#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/graph/diagnostic.hpp"

// Queued jobs run a graph as it was when they were submitted.
namespace morphflow {

// The text of a graph's file and of its subgraphs', as JSON. Paths in the thawed graph mean what they did.
std::string freeze_graph(const std::filesystem::path& name, const std::vector<std::string>& overrides);
Source thaw_graph(const std::filesystem::path& file);

}  // namespace morphflow
