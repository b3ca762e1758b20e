#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/cache/cache.hpp"
#include "engine/plan/work.hpp"

namespace morphflow {

// What one instance of a node gives to the next.
struct Instance {
  Coordinates coordinates{};
  SharedRows rows{};
  const Column* column = nullptr;
  const Fit* fit = nullptr;
};

// Columns that are computed together, so that a row goes through all of its maps in one task.
struct Pass {
  std::vector<const Column*> columns{};
  // Those that the cache lacks in any of the columns. Children of the same parents are neighbours.
  SharedRows rows = std::make_shared<const Rows>();
};

// What is asked of a column.
struct Demand {
  std::size_t cached = 0;
  // What has to be computed.
  SharedRows missing{};
};

// A pass, or else a fit or an output.
struct Step {
  Pass pass{};
  const Fit* fit = nullptr;
  const Output* output = nullptr;
  // The fit is expected in the cache.
  bool is_cached = false;
  // The steps that must finish first.
  std::vector<std::size_t> after{};
  // From 1. Maps and fits take turns, and what the cache holds makes no difference. Outputs have none.
  int stage = 0;
  // False for the steps of other shards.
  bool is_wanted = true;

  [[nodiscard]] bool runs_fit() const { return fit != nullptr && fit->given == nullptr && is_wanted && !is_cached; }
};

struct Shard {
  // From 1.
  std::size_t index = 1;
  std::size_t count = 1;
  int stage = 1;
};

struct PlanOptions {
  // False leaves the cache as it is.
  bool will_run = true;
  std::optional<Shard> shard{};
  // For a trial: the most rows that a source gives, and that are asked of a target.
  std::optional<std::size_t> row_limit{};
  std::optional<std::size_t> target_rows{};
  // The values of a slice's `fitted` nodes, by name. They must outlive the plan.
  const std::map<std::string, FittedValue>* fitted = nullptr;
};

// What must run. It may be moved but not copied, since its parts point at one another.
struct Plan {
  std::unique_ptr<const Graph> graph{};
  // Each after its inputs.
  std::deque<Column> columns{};
  std::deque<Fit> fits{};
  std::deque<Output> outputs{};
  // By node name, with ".output" where a node has several.
  std::map<std::string, std::vector<Instance>> instances{};
  // What the nodes that nothing uses give. They are computed for their own sake.
  std::vector<Instance> targets{};

  std::vector<Step> steps{};
  int stages = 0;
  // A column is absent if the cache holds all that follows from it.
  std::unordered_map<const Column*, Demand> demands{};
  // Every row that a fit, an output or a target takes.
  Rows rows{};
  // The node that made each row that was unusable from the start.
  std::unordered_map<const Row*, std::string> failed_by{};
  std::vector<std::string> notes{};
};

// Reads the graph's input lists, expands its sweeps, checks shapes and leaks, and finds what the cache lacks. Throws
// InputError if anything is wrong. No node maps or fits.
Plan make_plan(Graph graph, Cache& cache, const PlanOptions& options = {});

}  // namespace morphflow
