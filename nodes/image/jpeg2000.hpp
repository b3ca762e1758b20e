#pragma once

#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

// A JP2 file or a bare codestream, as passport chips hold.
bool is_jpeg2000(std::string_view bytes);

// See decode_photo().
Tensor decode_jpeg2000(std::string_view bytes);

std::string jpeg2000_version();

}  // namespace morphflow
