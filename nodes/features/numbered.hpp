#pragma once

#include <string>
#include <vector>

#include "engine/data/layout.hpp"

namespace morphflow {

// Features that have only their number to go by: PREFIX0, PREFIX1 and so on.
inline Layout numbered_features(const std::string& prefix, std::size_t count) {
  std::vector<Entry> entries;
  entries.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    entries.push_back({prefix + std::to_string(i)});
  }
  return Layout::features(std::move(entries));
}

}  // namespace morphflow
