#pragma once

#include "engine/graph/graph.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {

inline Graph parse(const std::string& text, const Texts& overrides = {}) {
  return Graph::parse({.path = "g.yaml", .text = text}, overrides);
}

inline std::string mistake_in(const std::string& text, const Texts& overrides = {}) {
  return error_of<GraphError>([&] { parse(text, overrides); });
}

inline const std::string start = "nodes:\n  source: {type: toy_source}\n";

}  // namespace morphflow::test
