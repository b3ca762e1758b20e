#pragma once

#include <cmath>
#include <functional>
#include <span>

namespace morphflow {

// Gives a row's score, from 0 to 1; the classifier's own decision is "morph" from 0.5 on. It is thread-safe.
using Scorer = std::function<float(std::span<const float> features)>;

// A margin as a score. The logistic function would round all margins above 17 to 1, and so tie them.
inline float squash(double margin) { return static_cast<float>((1 + margin / (2 + std::abs(margin))) / 2); }

}  // namespace morphflow
