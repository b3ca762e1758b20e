#pragma once

#include <gmock/gmock.h>

#include "engine/plan/plan.hpp"
#include "tests/engine/toy_nodes.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {

// Six rows, and an empty cache.
class ToyExperiment : public testing::Test {
 protected:
  ToyExperiment() { world() = {.rows = toy_rows(6), .flaky = {}, .on_map = {}, .on_fit = {}}; }

  // `nodes` may use `source` and `side.train` and `side.test`.
  static Graph graph_of(const std::string& nodes, const std::vector<std::string>& overrides = {}) {
    const std::string start = "nodes:\n    source: {type: toy_source}\n    side: {type: toy_side, in: source}";
    return Graph::parse({.path = "toy.yaml", .text = start + nodes}, overrides);
  }

  Cache open_cache() {
    return {scratch / "cache", [this](const std::string& warning) { warnings.push_back(warning); }};
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

// Map, fit, map.
inline const std::string centering = R"(
    plus: {type: toy_add, in: source, amount: 10}
    mean: {type: toy_mean, in: plus, rows: side.train}
    centered: {type: toy_center, in: plus, mean: mean, rows: side.test}
    out: {type: toy_judge, in: centered})";

}  // namespace morphflow::test
