#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

#include "engine/plan/slice.hpp"

// detector.h5; docs/scoring.md gives the format.
namespace morphflow {

struct DetectorFile {
  static constexpr int format_version = 1;

  // Throws InputError, which names the file and what is wrong with it.
  static DetectorFile read(const std::filesystem::path& path);
  void write(const std::filesystem::path& path) const;

  Slice slice{};
  // The files of the fetched models that its maps use.
  std::vector<std::string> models{};
  int least_eye_distance = 0;
  nlohmann::json provenance = nlohmann::json::object();
};

}  // namespace morphflow
