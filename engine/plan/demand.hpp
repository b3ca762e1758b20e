#pragma once

#include "engine/plan/row_lists.hpp"
#include "engine/plan/schedule.hpp"

namespace morphflow {

// Works back from what is asked for, stops wherever the cache has the answer, and gives each pass the rows that are
// left. This only orders the work: whoever needs an entry that turns out to be missing computes it.
void find_demand(Plan& plan, Cache& cache, const StepIndex& steps, RowLists& lists);

}  // namespace morphflow
