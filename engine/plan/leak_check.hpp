#pragma once

#include <vector>

#include "engine/plan/work.hpp"

namespace morphflow {

// Keeps what was fitted on a person from being judged on that person.
class LeakCheck {
 public:
  // Notes the rows at the work's held-out ports.
  void watch(const Work& work);

  // Throws GraphError if one of them shares a person or an original with any fit upstream of its port.
  void check() const;

 private:
  struct Watched {
    const GraphNode* node;
    const Variant* variant;
    Wire wire;
  };

  std::vector<Watched> watched_;
};

}  // namespace morphflow
