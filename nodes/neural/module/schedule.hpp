#pragma once

#include <cstdint>
#include <limits>

#include "nodes/neural/module/backend.hpp"

namespace morphflow::neural {

// The paper's schedule. It follows from the validation losses alone, so a resumed training replays them.
class Schedule {
 public:
  enum class Verdict : std::uint8_t { keep_as_best, go_on, go_back_to_best };

  explicit Schedule(const Regimen& regimen) : regimen_(regimen), rate_(regimen.rate) {}

  [[nodiscard]] double rate() const { return rate_; }
  [[nodiscard]] bool is_over() const {
    return epochs_ >= regimen_.epochs || (is_at_least_rate() && without_gain_ >= regimen_.patience);
  }

  Verdict end_epoch(float validation_loss) {
    ++epochs_;
    if (validation_loss < lowest_loss_) {
      lowest_loss_ = validation_loss;
      without_gain_ = 0;
      return Verdict::keep_as_best;
    }
    if (++without_gain_ < regimen_.plateau || is_at_least_rate()) {
      return Verdict::go_on;
    }
    rate_ = std::max(rate_ / 10, regimen_.least_rate);
    without_gain_ = 0;
    return Verdict::go_back_to_best;
  }

 private:
  // Three divisions of 1e-4 by 10 do not give exactly 1e-7.
  [[nodiscard]] bool is_at_least_rate() const { return rate_ <= regimen_.least_rate * (1 + 1e-9); }

  Regimen regimen_;
  double rate_;
  float lowest_loss_ = std::numeric_limits<float>::infinity();
  std::size_t epochs_ = 0;
  std::size_t without_gain_ = 0;
};

}  // namespace morphflow::neural
