#include "nodes/learning/normals.hpp"

#include <algorithm>

namespace morphflow {

Normals fit_normals(const Tensor& table, std::span<const std::size_t> rows) {
  const std::size_t columns = table.shape()[1];
  const auto count = static_cast<double>(rows.size());
  Normals normals{.means = std::vector<double>(columns), .variances = std::vector<double>(columns)};
  for (const std::size_t row : rows) {
    std::ranges::transform(normals.means, table.slice<float>(row), normals.means.begin(), std::plus());
  }
  std::ranges::for_each(normals.means, [&](double& sum) { sum /= count; });
  for (const std::size_t row : rows) {
    const auto values = table.slice<float>(row);
    for (std::size_t column = 0; column < columns; ++column) {
      const double gap = values[column] - normals.means[column];
      normals.variances[column] += gap * gap;
    }
  }
  std::ranges::for_each(normals.variances, [&](double& sum) { sum = std::max(sum / count, Normals::least_variance); });
  return normals;
}

std::vector<double> f_statistics(const Normals& first, std::size_t first_rows, const Normals& second,
                                 std::size_t second_rows) {
  const auto m = static_cast<double>(first_rows);
  const auto n = static_cast<double>(second_rows);
  std::vector<double> ratios;
  for (std::size_t column = 0; column < first.means.size(); ++column) {
    const double gap = first.means[column] - second.means[column];
    const double within = m * first.variances[column] + n * second.variances[column];
    ratios.push_back(m * n / (m + n) * gap * gap * (m + n - 2) / within);
  }
  return ratios;
}

}  // namespace morphflow
