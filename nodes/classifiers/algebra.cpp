#include "nodes/classifiers/algebra.hpp"

#include <cblas.h>

namespace morphflow {
namespace {

int rows_of(const Tensor& table) { return static_cast<int>(table.shape()[0]); }
int columns_of(const Tensor& table) { return static_cast<int>(table.shape()[1]); }

std::vector<float> multiply(const Tensor& table, CBLAS_TRANSPOSE transpose, std::span<const float> vector) {
  std::vector<float> product(transpose == CblasTrans ? columns_of(table) : rows_of(table));
  cblas_sgemv(CblasRowMajor, transpose, rows_of(table), columns_of(table), 1, table.values<float>().data(),
              columns_of(table), vector.data(), 1, 0, product.data(), 1);
  return product;
}

Tensor multiply(const Tensor& left, CBLAS_TRANSPOSE turn_left, const Tensor& right, CBLAS_TRANSPOSE turn_right) {
  const std::size_t outer = turn_left == CblasTrans ? 1 : 0;
  Tensor result = Tensor::of<float>({left.shape()[outer], right.shape()[turn_right == CblasTrans ? 0 : 1]});
  cblas_sgemm(CblasRowMajor, turn_left, turn_right, rows_of(result), columns_of(result),
              static_cast<int>(left.shape()[1 - outer]), 1, left.values<float>().data(), columns_of(left),
              right.values<float>().data(), columns_of(right), 0, result.values<float>().data(), columns_of(result));
  return result;
}

float squared_norm(std::span<const float> vector) {
  return cblas_sdot(static_cast<int>(vector.size()), vector.data(), 1, vector.data(), 1);
}

}  // namespace

std::vector<float> times(const Tensor& table, std::span<const float> vector) {
  return multiply(table, CblasNoTrans, vector);
}

std::vector<float> weighted_sum(const Tensor& table, std::span<const float> weights) {
  return multiply(table, CblasTrans, weights);
}

Tensor product(const Tensor& left, const Tensor& right) { return multiply(left, CblasNoTrans, right, CblasNoTrans); }

Tensor transposed_product(const Tensor& left, const Tensor& right) {
  return multiply(left, CblasTrans, right, CblasNoTrans);
}

Tensor product_with_transposed(const Tensor& left, const Tensor& right) {
  return multiply(left, CblasNoTrans, right, CblasTrans);
}

Tensor gram_matrix(const Tensor& table) { return product_with_transposed(table, table); }

Distances::Distances(Tensor table) : table_(std::move(table)) {
  for (std::size_t row = 0; row < table_.shape()[0]; ++row) {
    squared_norms_.push_back(squared_norm(table_.slice<float>(row)));
  }
}

std::vector<float> Distances::squared_from(std::span<const float> point) const {
  std::vector<float> distances = times(table_, point);
  const float own = squared_norm(point);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    distances[row] = std::max(own + squared_norms_[row] - 2 * distances[row], 0.0F);
  }
  return distances;
}

}  // namespace morphflow
