#pragma once

#include <nlohmann/json_fwd.hpp>

namespace morphflow {

// A JSON Schema (draft 7) of graph files, from the declarations of the node types. It holds each node by itself, so
// it cannot see a wrong reference or a leak.
nlohmann::ordered_json graph_schema();

}  // namespace morphflow
