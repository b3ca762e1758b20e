#pragma once

#include "engine/plan/plan.hpp"
#include "engine/plan/row_lists.hpp"

namespace morphflow {

// Fills in the plan's instances, work and targets from its graph. Throws GraphError.
void expand(Plan& plan, Cache& cache, const PlanOptions& options, RowLists& lists);

}  // namespace morphflow
