#include "engine/plan/plan.hpp"

#include "engine/plan/expand.hpp"
#include "engine/plan/schedule.hpp"

namespace morphflow {

Plan make_plan(Graph graph, Cache& cache, const PlanOptions& options) {
  Plan plan{.graph = std::make_unique<const Graph>(std::move(graph))};
  expand(plan, cache, options);
  schedule(plan, cache);
  if (options.shard) {
    keep_share(plan, *options.shard);
  }
  return plan;
}

}  // namespace morphflow
