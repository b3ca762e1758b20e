#pragma once

#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

namespace morphflow {

struct Value;

// Shifts and scales features to the mean of 0 and variance of 1 that they had on the training rows.
class Scaler {
 public:
  // Fits a scaler, and applies it to the table in place. A constant feature becomes 0 for every row to come.
  static Scaler standardise(Tensor& table);

  explicit Scaler(const Value& model);
  void store_in(Value& model) const;

  void apply(std::span<const float> row, std::span<float> scaled) const;

 private:
  Scaler() = default;

  std::vector<float> means_;
  std::vector<float> factors_;
};

}  // namespace morphflow
