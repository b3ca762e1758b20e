#pragma once

#include "nodes/evaluation/error_rates.hpp"

// How sure a D-EER is. One person is in many trials, so it is people that are resampled.
namespace morphflow {

struct Interval {
  double low = NAN;
  double high = NAN;
};

// The D-EERs of Poisson resamples of people, in which a morph weighs the product of its contributors' counts. A
// person's count depends only on their key and the resample's number, so the resamples of two detectors are paired.
struct Resamples {
  // NaN where a class has no weight.
  std::vector<float> d_eers{};
  // In the class that has fewer.
  std::size_t people = 0;
};

Resamples resample_people(std::span<const Trial> trials);

// At 95 %. It is at least as wide as the Clopper-Pearson interval on the number of people, because resampling cannot
// see errors that did not happen.
Interval d_eer_interval(const Resamples& resamples, double d_eer);

struct PairedTest {
  // At 95 %, for the first D-EER less the second.
  Interval difference{};
  // Two-sided. It is never below what a sign test on so many people could give.
  double p_value = NAN;
};

PairedTest paired_test(const Resamples& first, const Resamples& second);

}  // namespace morphflow
