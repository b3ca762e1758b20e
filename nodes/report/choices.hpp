#pragma once

#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

// Finds, for each experiment that comes from a `choose` node, the experiments that it was chosen among.
void link_choices(std::vector<Experiment>& experiments);

}  // namespace morphflow
