#pragma once

#include <string>

#include "engine/data/row.hpp"

namespace morphflow {

// The origin of a row whose photo a program has handed over, as the bytes of its file.
struct GivenPhoto final : Origin {
  explicit GivenPhoto(std::string file) : bytes(std::move(file)) {}

  std::string bytes;
};

}  // namespace morphflow
