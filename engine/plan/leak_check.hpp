#pragma once

#include <vector>

#include "engine/plan/work.hpp"

namespace morphflow {

// Keeps what was fitted on a person from being judged on that person.
class LeakCheck {
 public:
  // Notes the rows at the work's held-out ports.
  void watch(const Work& work);

  // Adds a mistake for each node at which one of them shares a person or an original with anything that was fitted
  // upstream of its port.
  void check(Mistakes& mistakes) const;

 private:
  struct Watched {
    const GraphNode* node;
    const Variant* variant;
    Wire wire;
  };

  std::vector<Watched> watched_;
};

}  // namespace morphflow
