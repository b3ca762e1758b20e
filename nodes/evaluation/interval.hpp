#pragma once

#include "nodes/evaluation/error_rates.hpp"

namespace morphflow {

struct Interval {
  double low = NAN;
  double high = NAN;
};

// A 95 % interval for the D-EER, by resampling people, since one person is in many trials: a morph weighs the product
// of its contributors' counts. It is at least as wide as the Clopper-Pearson interval on the number of people, because
// resampling cannot see errors that did not happen. It does not depend on the order of the trials.
Interval d_eer_interval(std::span<const Trial> trials, double d_eer);

Interval clopper_pearson(double rate, std::size_t count);

}  // namespace morphflow
