#pragma once

#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

// Products with a float32 table, by BLAS on the calling thread.
namespace morphflow {

// Each row times the vector.
std::vector<float> times(const Tensor& table, std::span<const float> vector);

// The sum of the rows, each times its weight.
std::vector<float> weighted_sum(const Tensor& table, std::span<const float> weights);

Tensor product(const Tensor& left, const Tensor& right);
// With `left` transposed.
Tensor transposed_product(const Tensor& left, const Tensor& right);
// With `right` transposed.
Tensor product_with_transposed(const Tensor& left, const Tensor& right);
// Every row times every row.
Tensor gram_matrix(const Tensor& table);

// The squared distances from any point to the rows of a table.
class Distances {
 public:
  explicit Distances(Tensor table);

  [[nodiscard]] std::vector<float> squared_from(std::span<const float> point) const;

 private:
  Tensor table_;
  std::vector<float> squared_norms_;
};

}  // namespace morphflow
