#pragma once

#include "engine/cache/cache.hpp"

namespace morphflow {

// The state of one unfinished fit. It is a file of its own in the cache's folder, because each save replaces the last
// and packs never change.
class Checkpoint {
 public:
  Checkpoint(Cache& cache, const Key& fit);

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
