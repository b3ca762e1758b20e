#include "nodes/selection/kld.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace morphflow {
namespace {

// Keeps the divergence of a constant column finite. It is far below the rounding of a float32 entropy.
constexpr double least_variance = 1e-18;

double divergence(const Normals& from, const Normals& to, std::size_t column) {
  const double gap = from.means[column] - to.means[column];
  return (std::log(to.variances[column] / from.variances[column]) +
          (from.variances[column] + gap * gap) / to.variances[column] - 1) /
         2;
}

}  // namespace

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
  std::ranges::for_each(normals.variances, [&](double& sum) { sum = std::max(sum / count, least_variance); });
  return normals;
}

std::vector<double> divergences(const Normals& bona_fide, const Normals& morph, KldDirection direction) {
  std::vector<double> result(morph.means.size());
  for (std::size_t column = 0; column < result.size(); ++column) {
    result[column] += direction != KldDirection::morph_to_bona_fide ? divergence(bona_fide, morph, column) : 0;
    result[column] += direction != KldDirection::bona_fide_to_morph ? divergence(morph, bona_fide, column) : 0;
  }
  return result;
}

std::vector<double> combine_divergences(const std::vector<std::vector<double>>& datasets) {
  std::vector<double> combined(datasets.front().size());
  for (const std::vector<double>& dataset : datasets) {
    const double mean = std::accumulate(dataset.begin(), dataset.end(), 0.0) / static_cast<double>(dataset.size());
    for (std::size_t column = 0; column < combined.size(); ++column) {
      combined[column] += (dataset[column] - mean) / static_cast<double>(datasets.size());
    }
  }
  return combined;
}

}  // namespace morphflow
