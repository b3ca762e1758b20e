#pragma once

#include "nodes/report/results.hpp"

namespace morphflow {

// Paired tests of the D-EER on each test set, between experiments that differ only in their `detector`: each against
// each, or, of more than twelve, the first against the others.
TextTable comparisons_table(const std::vector<Experiment>& experiments);

}  // namespace morphflow
