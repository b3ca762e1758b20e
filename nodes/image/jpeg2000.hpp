#pragma once

#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

// A JP2 file or a bare codestream, as passport chips hold.
bool is_jpeg2000(std::string_view bytes);

// See decode_photo().
Tensor decode_jpeg2000(std::string_view bytes);

// What the encoder aims at: a size, if that is not 0, and else a PSNR in dB.
struct Jpeg2000Aim {
  double psnr = 0;
  std::size_t bytes = 0;
};

// The bytes of a lossy codestream.
Tensor encode_jpeg2000(const Tensor& image, Jpeg2000Aim aim);

std::string jpeg2000_version();

}  // namespace morphflow
