#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "engine/data/files.hpp"

namespace morphflow::test {

// A folder that is deleted with the test.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path()) { std::filesystem::create_directory(path()); }

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path() / name; }

  void write(const std::filesystem::path& name, std::string_view bytes) const { write_file(path() / name, bytes); }
  [[nodiscard]] std::string read(const std::filesystem::path& name) const {
    return read_file(path() / name, 1U << 30U);
  }

 private:
  Unfinished folder_;
};

// The message of the Error that `action` throws.
template <class Error, class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace morphflow::test
