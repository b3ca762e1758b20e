#pragma once

#include <string_view>

namespace morphflow {

// A file that is built into the program, by its path below nodes/. nodes/CMakeLists.txt lists them.
std::string_view embedded_file(std::string_view path);

}  // namespace morphflow
