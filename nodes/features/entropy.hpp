#pragma once

#include <cstddef>
#include <span>

namespace morphflow {

// Bins of one width from `low` on. What lies beyond them counts for the first or the last.
struct Bins {
  float low = 0;
  float width = 1;
  // At most 65,536.
  std::size_t count = 0;

  // The same for every photo. With a width of 1 the edges lie at k + 0.47, away from Haar's multiples of 1/8.
  static Bins around_zero(float width, std::size_t count);
  // From the least of the values to the greatest.
  static Bins spanning(std::span<const float> values, std::size_t count);
};

// In bits.
float shannon_entropy(std::span<const float> values, const Bins& bins);

}  // namespace morphflow
