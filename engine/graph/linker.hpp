#pragma once

#include "engine/graph/graph.hpp"
#include "engine/graph/graph_file.hpp"

namespace morphflow {

// Reads the nodes, joins them by their references, and checks what flows between them. It fills in the graph's nodes,
// with those that no mistake touches, and its subgraphs. Returns every axis that a node names.
std::set<std::string> link_nodes(const GraphText& text, Graph& graph, Mistakes& mistakes);

}  // namespace morphflow
