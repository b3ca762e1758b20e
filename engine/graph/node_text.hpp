#pragma once

#include "engine/graph/graph.hpp"
#include "engine/graph/graph_file.hpp"

namespace morphflow {

// Checks one node against its type's declaration. Its references stay as they are written, each in `node`. The result
// has no spec if the type is unknown, and no variants after any mistake.
GraphNode read_node(const NodeText& text, Mistakes& mistakes);

}  // namespace morphflow
