#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

// Above any phone's default.
inline constexpr std::size_t max_photo_pixels = 120'000'000;

// A JPEG, JPEG 2000, PNG, TIFF, WebP or BMP file as an upright 8-bit RGB image. Every format is decoded in full and in
// colour, since any shortcut for one of them leaves a trace that a detector can learn. Throws BadRow if any of the
// picture is missing.
Tensor decode_photo(std::string_view bytes);

// Throws BadRow past the limit. Decoders call it before they allocate.
void check_photo_size(std::size_t width, std::size_t height);

std::string decoder_versions();

}  // namespace morphflow
