#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.hpp"

// Why work runs. Each run leaves notes of its recipes in the cache, and a plan is compared with the last of them.
// Notes never decide what runs.
namespace morphflow {

// What a plan holds for one node, over all its instances. It counts rows for a map, and fits for a fit.
struct Forecast {
  const GraphNode* node = nullptr;
  std::size_t instances = 0;
  std::size_t cached = 0;
  std::size_t to_run = 0;
  // What its largest fit to run would hold.
  std::size_t bytes = 0;
  // "levels: 3 -> 2", "12 new rows", "upstream: NODE"
  std::vector<std::string> reasons{};
  // The earlier nodes whose work it shares, since they ask for the same.
  std::vector<std::string> same_as{};
};

// For each node that is part of the plan, in the graph's order. `noun` is what one row is called.
std::vector<Forecast> forecast(const Plan& plan, Cache& cache, std::string_view noun);

// For when the plan has been run.
void note_recipes(const Plan& plan, Cache& cache);

}  // namespace morphflow
