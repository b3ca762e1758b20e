#pragma once

namespace morphflow::neural {

// While any of these lives, the large blocks that LibTorch frees on the host are kept for its next step. Without that,
// the system takes back and zeroes gigabytes in every one.
class Recycling {
 public:
  Recycling();
  Recycling(const Recycling&) = delete;
  Recycling& operator=(const Recycling&) = delete;
  ~Recycling();
};

}  // namespace morphflow::neural
