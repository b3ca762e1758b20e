#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/graph/node.hpp"

// Nodes that map single numbers, to test the engine without any subject matter. toy_nodes.cpp declares them.
namespace morphflow::test {

// What the toy nodes see of the outside.
struct World {
  // What `toy_source` gives.
  std::vector<Row> rows;
  // Added to every fitted mean, as another machine's arithmetic might.
  double fit_noise = 0;
  // The paths of the rows on which `toy_add` meets a fault that may pass.
  std::set<std::string> flaky;
  // Called at the start of each `toy_add` and `toy_mean`.
  std::function<void(const Row&)> on_map;
  std::function<void()> on_fit;
};

World& world();

// A row whose content is the number `x`. `toy_add` cannot use one that is negative.
Row toy_row(const std::string& path, double x, const std::vector<std::string>& subjects = {}, Attributes more = {});

// Rows r0, r1, ... holding 0, 1, ... of people p0, p1, ..., with the `side` train for even ones and test for odd.
std::vector<Row> toy_rows(int count);

// What `toy_collect` publishes: each row's number by its path.
using Collected = std::map<std::string, double>;

}  // namespace morphflow::test
