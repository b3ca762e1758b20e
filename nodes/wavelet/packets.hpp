#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "nodes/wavelet/families.hpp"

// Undecimated wavelet packets with periodic borders. LL is dropped after the first level, and the other three bands
// are split in full. Values equal PyWavelets' swt2 applied level by level, with LH its cH, HL its cV and HH its cD.
namespace morphflow {

inline constexpr int max_levels = 5;
inline constexpr std::array<std::string_view, 3> colour_prefixes{"R:", "G:", "B:"};

// Each band's path, as "LH_HL_HH", in the order of the output; with 3 channels, once for each colour.
std::vector<std::string> band_names(int levels, std::size_t channels = 1);

// The mark of bands that were made so.
inline std::string wavelet_mark(const std::string& family, int levels) {
  return family + " at " + std::to_string(levels) + " levels";
}

// `bands` has room for one plane per name, each of the size of `image`.
void wavelet_packets(std::span<const float> image, std::size_t width, const Wavelet& wavelet, int levels,
                     std::span<float> bands);

}  // namespace morphflow
