#include "nodes/selection/kld.hpp"

#include <algorithm>
#include <cmath>

namespace morphflow {
namespace {

// Keeps a band that is constant in one class from swamping the sums. It is below the rounding of a float32 entropy.
constexpr double least_variance = 1e-18;

double divergence(const Normals& from, const Normals& to, std::size_t column) {
  const double gap = from.means[column] - to.means[column];
  const double from_variance = std::max(from.variances[column], least_variance);
  const double to_variance = std::max(to.variances[column], least_variance);
  return (std::log(to_variance / from_variance) + (from_variance + gap * gap) / to_variance - 1) / 2;
}

}  // namespace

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
    const double mean = std::ranges::fold_left(dataset, 0.0, std::plus()) / static_cast<double>(dataset.size());
    for (std::size_t column = 0; column < combined.size(); ++column) {
      combined[column] += (dataset[column] - mean) / static_cast<double>(datasets.size());
    }
  }
  return combined;
}

}  // namespace morphflow
