#pragma once

#include "engine/cache/cache.hpp"

namespace morphflow {

// The state of one unfinished fit. It is a file of its own in the cache's folder, because each save replaces the last
// and packs never change.
class Checkpoint {
 public:
  static constexpr std::string_view extension = ".checkpoint";

  Checkpoint(Cache& cache, const Key& fit);

  // What was saved in the file; nothing if it is damaged. Throws std::system_error.
  static std::optional<std::string> read(const std::filesystem::path& path);

  // Saves the pieces end to end, whole or not at all. Throws RunError.
  void save(std::span<const std::string_view> pieces) const;
  // One that is damaged is reported, and counts as none.
  [[nodiscard]] std::optional<std::string> load() const;
  void remove() const;

 private:
  Cache* cache_;
  std::filesystem::path path_;
};

}  // namespace morphflow
