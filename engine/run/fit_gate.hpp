#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "engine/plan/plan.hpp"

namespace morphflow {

// Holds fits back, without holding a thread, until there is memory for them and it is their turn. It is thread-safe.
class FitGate {
 public:
  explicit FitGate(std::size_t memory) : memory_(memory) {}

  // Both return the steps that may start now.
  std::vector<const Step*> arrive(const Step& step);
  std::vector<const Step*> leave(const Step& step);

 private:
  std::vector<const Step*> admit();

  std::size_t memory_;
  std::mutex mutex_;
  std::deque<const Step*> waiting_;
  std::deque<const Step*> waiting_for_turn_;
  std::size_t running_ = 0;
  std::size_t taken_ = 0;
  bool is_turn_taken_ = false;
};

}  // namespace morphflow
