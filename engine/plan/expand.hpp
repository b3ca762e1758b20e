#pragma once

#include "engine/plan/plan.hpp"

namespace morphflow {

// Fills in the plan's instances, work and targets from its graph. Throws GraphError.
void expand(Plan& plan, Cache& cache, const PlanOptions& options);

}  // namespace morphflow
