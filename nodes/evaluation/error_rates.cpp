#include "nodes/evaluation/error_rates.hpp"

#include <algorithm>
#include <ranges>

namespace morphflow {
namespace {

// A rate of exactly 5 % must count as at most 5 %, however it rounds.
constexpr double slack = 1e-12;

double equal_error_rate(std::span<const OperatingPoint> curve) {
  const auto after = std::ranges::find_if(curve, [](OperatingPoint point) { return point.apcer >= point.bpcer; });
  return after == curve.begin() ? after->apcer : crossing(after[-1], *after);
}

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

}  // namespace

std::vector<Trial> sorted_by_score(std::span<const Trial> trials) {
  std::vector<Trial> scored;
  std::ranges::copy_if(trials, std::back_inserter(scored), [](const Trial& trial) { return !std::isnan(trial.score); });
  std::ranges::sort(scored, {}, &Trial::score);
  return scored;
}

double crossing(OperatingPoint before, OperatingPoint after) {
  const double gap_before = before.bpcer - before.apcer;
  const double gap_after = after.apcer - after.bpcer;
  return std::lerp(before.apcer, after.apcer, gap_before / (gap_before + gap_after));
}

ErrorRates error_rates(std::span<const Trial> trials) {
  ErrorRates rates;
  for (const Trial& trial : trials) {
    if (std::isnan(trial.score)) {
      ++(trial.is_morph ? rates.failed_morphs : rates.failed_bona_fide);
    } else {
      ++(trial.is_morph ? rates.morphs : rates.bona_fide);
    }
  }
  if (rates.morphs == 0 || rates.bona_fide == 0) {
    return rates;
  }
  const std::vector<Trial> sorted = sorted_by_score(trials);
  std::vector<OperatingPoint> with_failures;
  std::size_t missed = 0;
  std::size_t rejected = rates.bona_fide;
  for (std::size_t i = 0; i <= sorted.size(); ++i) {
    if (i == 0 || i == sorted.size() || sorted[i].score != sorted[i - 1].score) {
      rates.curve.push_back({.apcer = share(missed, rates.morphs), .bpcer = share(rejected, rates.bona_fide)});
      with_failures.push_back(
          {.apcer = share(missed + rates.failed_morphs, rates.morphs + rates.failed_morphs),
           .bpcer = share(rejected + rates.failed_bona_fide, rates.bona_fide + rates.failed_bona_fide)});
    }
    if (i < sorted.size()) {
      sorted[i].is_morph ? ++missed : --rejected;
    }
  }
  const auto below_half = std::ranges::lower_bound(sorted, 0.5, {}, &Trial::score);
  const std::size_t caught = std::ranges::count(below_half, sorted.end(), true, &Trial::is_morph);
  const std::size_t passed = std::ranges::count(sorted.begin(), below_half, false, &Trial::is_morph);
  rates.accuracy = (share(caught, rates.morphs) + share(passed, rates.bona_fide)) / 2;
  rates.d_eer = equal_error_rate(rates.curve);
  rates.d_eer_worst = equal_error_rate(with_failures);
  for (std::size_t i = 0; i < fixed_rates.size(); ++i) {
    const double limit = fixed_rates.at(i) / 100.0 + slack;
    // Along the curve, APCER only rises and BPCER only falls.
    rates.bpcer_at_apcer.at(i) = std::ranges::upper_bound(rates.curve, limit, {}, &OperatingPoint::apcer)[-1].bpcer;
    rates.apcer_at_bpcer.at(i) =
        std::ranges::lower_bound(rates.curve, limit, std::greater(), &OperatingPoint::bpcer)->apcer;
  }
  return rates;
}

}  // namespace morphflow
