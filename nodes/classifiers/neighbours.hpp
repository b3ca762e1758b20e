#pragma once

#include <cstdint>

#include "engine/data/tensor.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {

struct Value;

// The `count` nearest training rows vote, each by its class's weight over its distance. The model holds all the rows.
Value fit_neighbours(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     std::size_t count);

Scorer neighbours_scorer(const Value& model);

}  // namespace morphflow
