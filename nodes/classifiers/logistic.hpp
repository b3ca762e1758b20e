#pragma once

#include <cstdint>
#include <vector>

#include "engine/data/tensor.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {

struct Value;

struct Hyperplane {
  std::vector<float> weights;
  double offset;

  static Hyperplane from(const Value& model);
  [[nodiscard]] Value to_value() const;
  // Positive on the side of the morphs.
  [[nodiscard]] double margin(std::span<const float> row) const;
};

// Minimises `cost` times the weighted log loss plus half the squared weights, with libLBFGS.
Hyperplane fit_logistic(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight, double cost);

Scorer linear_scorer(const Value& model);

}  // namespace morphflow
