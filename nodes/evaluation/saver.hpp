#pragma once

#include <filesystem>

#include "engine/graph/node.hpp"

namespace morphflow {

// What a `save` node publishes. A node cannot see the plan that is to be sliced, so the program writes the file.
struct SaveRequest {
  std::filesystem::path path{};
  // Of the wire whose column is the detector.
  std::size_t slot = 0;
  int least_eye_distance = 0;
};

class Saver : public OutputNode {
 public:
  // Without its path, which is known only once it runs.
  [[nodiscard]] virtual SaveRequest request() const = 0;
};

}  // namespace morphflow
