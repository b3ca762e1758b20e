#pragma once

#include <array>
#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

// See decode_photo().
Tensor decode_jpeg(std::string_view bytes);

// What a file's header says of how it was encoded.
struct JpegTraits {
  int components = 0;
  // How many luma samples there are to a chroma sample.
  int subsampling = 0;
  bool is_progressive = false;
  bool has_exif = false;
  // The sums of the first two quantisation tables.
  std::array<int, 2> table_sums{};
};

// Throws BadRow.
JpegTraits jpeg_traits(std::string_view bytes);

// The bytes of a baseline JPEG file with 4:2:0 chroma.
Tensor encode_jpeg(const Tensor& image, int quality);
// At the highest quality up to that one that fits `max_bytes`, unless that is 0; or else at the lowest.
Tensor encode_jpeg_within(const Tensor& image, int quality, std::size_t max_bytes);

std::string jpeg_version();

}  // namespace morphflow
