#pragma once

#include <cstdint>
#include <functional>

#include "nodes/selection/estimator.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {

// Each scores a feature f against the class c and the features s that are already chosen.
enum class MiMethod : std::uint8_t {
  // I(f;c) - mean I(f;s)
  mrmr_mid,
  // I(f;c) / mean I(f;s)
  mrmr_miq,
  // I(f;c) - mean of I(f;s) / min(H(f), H(s))
  nmifs,
  // The least of I(f;c) and every I(f;c|s), as Fleuret has it
  cmim,
  // mean I(f;c|s)
  cmim2,
};

// Picks `count` features, or all if there are fewer, one at a time; the first is the one with the highest I(f;c).
// Scores are in bits. Ties go to the lower index, and constant features come last with a score of 0. `between_picks`
// may throw.
Ranking rank_by_information(
    Estimator& estimator, MiMethod method, std::size_t count, const std::function<void()>& between_picks = [] {});

}  // namespace morphflow
