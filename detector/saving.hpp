#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/plan/plan.hpp"
#include "engine/plan/slice.hpp"
#include "nodes/evaluation/saver.hpp"

// From a plan's `save` nodes to detector files.
namespace morphflow {

// Throws GraphError, before any work, if one of them is given what cannot be saved.
void check_saving(const Plan& plan);

// `provenance` tells of the run. The detector's place in the sweep is added to it.
void save_detector(const Output& output, const SaveRequest& request, const ValueSource& value_of,
                   nlohmann::json provenance);

}  // namespace morphflow
