#pragma once

#include "engine/plan/plan.hpp"

namespace morphflow {

// The step of each fit, and of each column that a pass computes.
using StepIndex = std::unordered_map<const Work*, std::size_t>;

// Groups an expanded plan's work into steps and stages, whatever the cache holds.
StepIndex lay_out_steps(Plan& plan);

}  // namespace morphflow
