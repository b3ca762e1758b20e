#pragma once

#include <map>
#include <string>
#include <string_view>

#include "engine/data/tensor.hpp"

namespace morphflow {

// The floating-point arrays of a safetensors file, as float32. Throws RunError if it is not one, or is damaged.
std::map<std::string, Tensor> read_safetensors(std::string_view bytes);

}  // namespace morphflow
