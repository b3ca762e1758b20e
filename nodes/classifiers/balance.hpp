#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

// A corpus has about ten morphs for each bona fide photo, and a classifier that is not told so calls everything a
// morph.
namespace morphflow {

// What a morph weighs if a bona fide row weighs 1.
inline double morph_weight(std::span<const std::uint8_t> labels, bool balanced) {
  const auto morphs = static_cast<double>(std::ranges::count(labels, 1));
  return balanced ? (static_cast<double>(labels.size()) - morphs) / morphs : 1;
}

// What to multiply both weights by for the rows to weigh 1 on average, so that a penalty means the same either way.
inline double weight_scale(std::span<const std::uint8_t> labels, double morph_weight) {
  const auto rows = static_cast<double>(labels.size());
  return rows / (rows + (morph_weight - 1) * static_cast<double>(std::ranges::count(labels, 1)));
}

inline float weighted_share(double morphs, double bona_fide, double morph_weight) {
  return static_cast<float>(morph_weight * morphs / (morph_weight * morphs + bona_fide));
}

}  // namespace morphflow
