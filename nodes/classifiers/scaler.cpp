#include "nodes/classifiers/scaler.hpp"

#include <cmath>
#include <numeric>

#include "engine/data/value.hpp"
#include "nodes/learning/normals.hpp"

namespace morphflow {

Scaler Scaler::standardise(Tensor& table) {
  std::vector<std::size_t> rows(table.shape()[0]);
  std::ranges::iota(rows, 0);
  const Normals normals = fit_normals(table, rows);
  Scaler scaler;
  for (std::size_t column = 0; column < normals.means.size(); ++column) {
    const double variance = normals.variances[column];
    scaler.means_.push_back(static_cast<float>(normals.means[column]));
    scaler.factors_.push_back(variance > Normals::least_variance ? static_cast<float>(1 / std::sqrt(variance)) : 0);
  }
  for (const std::size_t row : rows) {
    const auto values = table.values<float>().subspan(row * scaler.means_.size(), scaler.means_.size());
    scaler.apply(values, values);
  }
  return scaler;
}

Scaler::Scaler(const Value& model)
    : means_(model.arrays.at("means").to_vector<float>()), factors_(model.arrays.at("factors").to_vector<float>()) {}

void Scaler::store_in(Value& model) const {
  model.arrays["means"] = Tensor::from(means_);
  model.arrays["factors"] = Tensor::from(factors_);
}

void Scaler::apply(std::span<const float> row, std::span<float> scaled) const {
  for (std::size_t column = 0; column < row.size(); ++column) {
    scaled[column] = (row[column] - means_[column]) * factors_[column];
  }
}

}  // namespace morphflow
