#include "engine/plan/plan.hpp"

#include <ranges>

#include "engine/plan/demand.hpp"
#include "engine/plan/expand.hpp"
#include "engine/plan/schedule.hpp"
#include "engine/plan/stages.hpp"

namespace morphflow {

Plan make_plan(Graph graph, Cache& cache, const PlanOptions& options) {
  Plan plan{.graph = std::make_unique<const Graph>(std::move(graph))};
  RowLists lists;
  expand(plan, cache, options, lists);
  for (Instance& target : plan.targets) {
    if (target.rows && options.target_rows) {
      target.rows = lists.share({std::from_range, *target.rows | std::views::take(*options.target_rows)});
    }
  }
  find_demand(plan, cache, lay_out_steps(plan), lists);
  if (options.shard) {
    keep_share(plan, *options.shard);
  }
  return plan;
}

}  // namespace morphflow
