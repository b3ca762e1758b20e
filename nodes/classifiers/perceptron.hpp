#pragma once

#include <cstdint>

#include "engine/data/tensor.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {

struct Value;

struct PerceptronOptions {
  std::size_t hidden = 100;
  int epochs = 1000;
  std::uint64_t seed = 1;
};

// One hidden layer of rectifiers, trained on the log loss by Adam. OpenCV's perceptron has neither, and errs far more.
Value fit_perceptron(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     const PerceptronOptions& options);

Scorer perceptron_scorer(const Value& model);

}  // namespace morphflow
