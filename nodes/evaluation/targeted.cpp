#include "nodes/evaluation/targeted.hpp"

#include <numeric>

namespace morphflow {

void Targeted::expect_classes(std::span<const Input> inputs) {
  Rows rows;
  std::ranges::for_each(inputs, [&](const Input& input) { rows.append_range(*input.rows); });
  if (const char* missing = missing_class(rows)) {
    throw InputError("there are no {} to fix a threshold on; hold out more people for validation", missing)
        .at(std::string(rows_port));
  }
}

float Targeted::threshold_of(std::span<const Trial> trials) const {
  const ErrorRates rates = error_rates(trials);
  if (rates.curve.empty()) {
    throw RunError("all the rows of one class that it was to fix a threshold on have failed");
  }
  return static_cast<float>(point_at(rates.curve, {rate_, percent_}).threshold);
}

float Targeted::centred_threshold_of(std::span<const Trial> trials) const {
  const float above = threshold_of(trials);
  float below = -INFINITY;
  for (const Trial& trial : trials) {
    below = trial.score < above ? std::max(below, static_cast<float>(trial.score)) : below;
  }
  const float middle = std::midpoint(below, above);
  return std::isfinite(middle) && middle > below ? middle : above;
}

}  // namespace morphflow
