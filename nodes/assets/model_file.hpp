#pragma once

#include <filesystem>
#include <string>

#include "engine/data/digest.hpp"
#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"
#include "nodes/assets/assets.hpp"

namespace morphflow {

// A model that a graph names: a fetched asset, or else a file of the user's. Both members throw InputError.
struct ModelFile {
  [[nodiscard]] std::string fingerprint() const {
    return asset.empty() ? Digest::of(read()).hex() : model_fingerprint(asset);
  }

  [[nodiscard]] std::string read() const {
    try {
      return asset.empty() ? read_file(path, max_model_bytes) : read_model(asset).front();
    } catch (const std::system_error& error) {
      throw InputError("cannot read {}: {}", path.string(), error.code().message());
    }
  }

  std::filesystem::path path{};
  std::string asset{};
};

}  // namespace morphflow
