#pragma once

#include <span>

#include "nodes/wavelet/families.hpp"

namespace morphflow {

// Undoes wavelet_packets(), with zeros for the LL band that it dropped. It equals PyWavelets' iswt2.
void inverse_packets(std::span<const float> bands, std::size_t width, const Wavelet& wavelet, int levels,
                     std::span<float> image);

}  // namespace morphflow
