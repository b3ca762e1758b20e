#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nodes/learning/normals.hpp"

namespace morphflow {

enum class KldDirection : std::uint8_t { bona_fide_to_morph, morph_to_bona_fide, both };

// The Kullback-Leibler divergence for each column, in nats.
std::vector<double> divergences(const Normals& bona_fide, const Normals& morph, KldDirection direction);

// Takes from each dataset's divergences their mean, and averages over the datasets.
std::vector<double> combine_divergences(const std::vector<std::vector<double>>& datasets);

}  // namespace morphflow
