#pragma once

#include <span>
#include <vector>

#include "engine/data/random.hpp"
#include "engine/data/tensor.hpp"

namespace morphflow {

// The weights of a dense layer, inputs x outputs, as Adam learns them. Inputs and hidden units each end in a constant
// 1, whose weights are the biases.
class Layer {
 public:
  struct Pace {
    float rate = 1e-3F;
    // Times a weight, it is added to its gradient.
    float penalty = 0;
    // Times the rate, it is the share of a weight that a step takes away (Loshchilov and Hutter, 2019).
    float shrinkage = 0;
  };

  // It starts as Glorot and Bengio propose.
  Layer(std::size_t inputs, std::size_t outputs, Random& random);

  [[nodiscard]] const Tensor& weights() const { return weights_; }

  void learn(std::span<const float> gradients, Pace pace);

 private:
  Tensor weights_;
  std::vector<float> moments_;
  int steps_ = 0;
};

// Rectifies rows of `width` hidden units, and sets the last of each to 1.
void activate(std::span<float> units, std::size_t width);

}  // namespace morphflow
