#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace morphflow {

// "1 file", "2 files"
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace morphflow
