#pragma once

#include <cstdlib>
#include <filesystem>

namespace morphflow::test {

// tests/CMakeLists.txt sets these for each test, so that the compiled code is the same in every checkout.
inline std::filesystem::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}
inline std::filesystem::path source_folder() { return from_environment("MORPHFLOW_TEST_SOURCE"); }
inline std::filesystem::path program_path() { return from_environment("MORPHFLOW_TEST_PROGRAM"); }

inline std::filesystem::path real_assets() { return from_environment("MORPHFLOW_ASSETS"); }

inline bool has_real_faces() {
  const auto has = [](const char* name) { return std::filesystem::exists(real_assets() / name); };
  return !real_assets().empty() && has("london") && has("canada") && has("yunet") && has("mtcnn");
}

inline constexpr const char* needs_real_faces = "set MORPHFLOW_ASSETS to a folder with london, canada, yunet and mtcnn";

}  // namespace morphflow::test
