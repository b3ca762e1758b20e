#pragma once

#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

// See decode_photo().
Tensor decode_jpeg(std::string_view bytes);

// The bytes of a baseline JPEG file with 4:2:0 chroma.
Tensor encode_jpeg(const Tensor& image, int quality);

std::string jpeg_version();

}  // namespace morphflow
