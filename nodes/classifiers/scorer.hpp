#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

namespace morphflow {

// Gives a row's score, from 0 to 1; the classifier's own decision is "morph" from 0.5 on. It is thread-safe.
using Scorer = std::function<float(std::span<const float> features)>;

struct LogLoss {
  double value;
  // With respect to the margin.
  double slope;
};

// The margin is positive for a morph, whose label is 1.
inline LogLoss log_loss(double margin, int label) {
  const double sign = label == 1 ? 1 : -1;
  return {.value = std::log1p(std::exp(-std::abs(margin))) + std::max(-sign * margin, 0.0),
          .slope = -sign / (1 + std::exp(sign * margin))};
}

// A margin as a score. The logistic function would round all margins above 17 to 1, and so tie them.
inline float squash(double margin) { return static_cast<float>((1 + margin / (2 + std::abs(margin))) / 2); }

}  // namespace morphflow
