#pragma once

#include <cstdint>

#include "engine/data/tensor.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {

struct Value;

struct PerceptronOptions {
  int hidden = 100;
  int epochs = 50;
};

// One hidden layer of tanh units, trained by OpenCV's RPROP from its fixed seed.
Value fit_perceptron(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     const PerceptronOptions& options);

Scorer perceptron_scorer(const Value& model);

}  // namespace morphflow
