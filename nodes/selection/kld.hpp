#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

namespace morphflow {

enum class KldDirection : std::uint8_t { bona_fide_to_morph, morph_to_bona_fide, both };

struct Normals {
  std::vector<double> means{};
  std::vector<double> variances{};
};

// The normal that fits each column best, over some rows of the table.
Normals fit_normals(const Tensor& table, std::span<const std::size_t> rows);

// The Kullback-Leibler divergence for each column, in nats.
std::vector<double> divergences(const Normals& bona_fide, const Normals& morph, KldDirection direction);

// Takes from each dataset's divergences their mean, and averages over the datasets.
std::vector<double> combine_divergences(const std::vector<std::vector<double>>& datasets);

}  // namespace morphflow
