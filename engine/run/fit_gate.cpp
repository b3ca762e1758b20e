#include "engine/run/fit_gate.hpp"

namespace morphflow {
namespace {

std::size_t bytes_for(const Step& step) { return step.fit->node->needs().bytes; }

}  // namespace

std::vector<const Step*> FitGate::arrive(const Step& step) {
  const std::scoped_lock lock(mutex_);
  (step.fit->spec().takes_turns ? waiting_for_turn_ : waiting_).push_back(&step);
  return admit();
}

std::vector<const Step*> FitGate::leave(const Step& step) {
  const std::scoped_lock lock(mutex_);
  --running_;
  taken_ -= bytes_for(step);
  is_turn_taken_ &= !step.fit->spec().takes_turns;
  return admit();
}

std::vector<const Step*> FitGate::admit() {
  if (!is_turn_taken_ && !waiting_for_turn_.empty()) {
    is_turn_taken_ = true;
    waiting_.push_back(waiting_for_turn_.front());
    waiting_for_turn_.pop_front();
  }
  std::vector<const Step*> admitted;
  for (; !waiting_.empty() && (running_ == 0 || taken_ + bytes_for(*waiting_.front()) <= memory_);
       waiting_.pop_front()) {
    ++running_;
    taken_ += bytes_for(*admitted.emplace_back(waiting_.front()));
  }
  return admitted;
}

}  // namespace morphflow
