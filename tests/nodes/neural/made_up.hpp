#pragma once

#include <ATen/ops/empty.h>

#include "nodes/neural/module/network.hpp"

namespace morphflow::neural::test {

// Values from -1 to 1 that follow from a name, as tests/reference/make_networks.py makes them too.
inline at::Tensor made_up(const std::string& name, at::IntArrayRef shape) {
  std::uint64_t state = 0;
  for (const unsigned char letter : name) {
    state = state * 131 + letter;
  }
  at::Tensor tensor = at::empty(shape);
  for (float& value : std::span(tensor.data_ptr<float>(), tensor.numel())) {
    std::uint64_t mixed = state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    value = static_cast<float>(mixed >> 40U) * 0x1p-23F - 1;
  }
  return tensor;
}

inline Model plain_model(std::size_t channels, std::int64_t side, double breadth) {
  return {.breadth = breadth,
          .height = side,
          .width = side,
          .means = std::vector<float>(channels, 0),
          .scales = std::vector<float>(channels, 1)};
}

inline Planes planes_in(const at::Tensor& photo) {
  return {photo.const_data_ptr<float>(), static_cast<std::size_t>(photo.numel())};
}

}  // namespace morphflow::neural::test
