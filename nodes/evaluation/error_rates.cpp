#include "nodes/evaluation/error_rates.hpp"

#include <algorithm>
#include <bit>

#include <hwy/contrib/sort/vqsort.h>

namespace morphflow {
namespace {

// A rate of exactly 5 % must count as at most 5 %, however it rounds.
constexpr double slack = 1e-12;

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

// A whole number that sorts as the score does.
std::uint64_t sort_key(double score) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
  const auto bits = std::bit_cast<std::uint64_t>(score);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

// Where the curve crosses APCER = BPCER once `moved`, which must keep the order of its points, has been applied to it.
template <class Move>
double equal_error_rate(std::span<const OperatingPoint> curve, const Move& moved) {
  const auto is_before = [](OperatingPoint point) { return point.apcer < point.bpcer; };
  const auto after = std::ranges::partition_point(curve, is_before, moved);
  return after == curve.begin() ? moved(*after).apcer : crossing(moved(after[-1]), moved(*after));
}

std::vector<OperatingPoint> curve_of(std::span<const Trial> sorted, std::size_t morphs, std::size_t bona_fide) {
  std::vector<OperatingPoint> curve;
  curve.reserve(sorted.size() + 1);
  std::size_t missed = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i].score != sorted[i - 1].score) {
      curve.push_back({share(missed, morphs), share(bona_fide - (i - missed), bona_fide), sorted[i].score});
    }
    missed += sorted[i].is_morph ? 1 : 0;
  }
  // A threshold is stored as a float, and must stay above all scores as one.
  curve.push_back({1, 0, std::nextafter(static_cast<float>(sorted.back().score), INFINITY)});
  return curve;
}

double area_under(std::span<const OperatingPoint> curve) {
  double area = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    area += (curve[i - 1].bpcer - curve[i].bpcer) * (1 - (curve[i - 1].apcer + curve[i].apcer) / 2);
  }
  return area;
}

double mean_accuracy(std::span<const OperatingPoint> curve) {
  const OperatingPoint& point =
      *std::ranges::lower_bound(curve.first(curve.size() - 1), 0.5, {}, &OperatingPoint::threshold);
  return 1 - (point.apcer + point.bpcer) / 2;
}

}  // namespace

std::vector<Trial> sorted_by_score(std::span<const Trial> trials) {
  std::vector<hwy::K64V64> order;
  order.reserve(trials.size());
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (!std::isnan(trials[i].score)) {
      order.push_back({.value = i, .key = sort_key(trials[i].score)});
    }
  }
  hwy::VQSort(order.data(), order.size(), hwy::SortAscending());
  std::vector<Trial> sorted;
  sorted.reserve(order.size());
  std::ranges::transform(order, std::back_inserter(sorted),
                         [&](const hwy::K64V64& item) { return trials[item.value]; });
  return sorted;
}

double crossing(OperatingPoint before, OperatingPoint after) {
  const double gap_before = before.bpcer - before.apcer;
  const double gap_after = after.apcer - after.bpcer;
  return std::lerp(before.apcer, after.apcer, gap_before / (gap_before + gap_after));
}

// Along the curve, APCER only rises and BPCER only falls.
OperatingPoint point_at(std::span<const OperatingPoint> curve, Target target) {
  const double limit = target.percent / 100 + slack;
  switch (target.rate) {
    case Target::Rate::apcer:
      return std::ranges::upper_bound(curve, limit, {}, &OperatingPoint::apcer)[-1];
    case Target::Rate::bpcer:
      return *std::ranges::lower_bound(curve, limit, std::greater(), &OperatingPoint::bpcer);
    default:
      return std::ranges::min(curve, {}, [](OperatingPoint point) { return std::abs(point.apcer - point.bpcer); });
  }
}

ErrorRates error_rates(std::span<const Trial> trials) {
  // By class: bona fide, then morph.
  std::array<std::size_t, 2> all{};
  std::array<std::size_t, 2> failed{};
  std::array<std::size_t, 2> misjudged{};
  for (const Trial& trial : trials) {
    const std::size_t label = trial.is_morph ? 1 : 0;
    ++all[label];
    failed[label] += std::isnan(trial.score) ? 1 : 0;
    misjudged[label] += !std::isnan(trial.score) && trial.is_called_morph != trial.is_morph ? 1 : 0;
  }
  ErrorRates rates{.bona_fide = all[0] - failed[0],
                   .morphs = all[1] - failed[1],
                   .failed_bona_fide = failed[0],
                   .failed_morphs = failed[1]};
  rates.at_fixed_threshold = {.apcer = share(misjudged[1], rates.morphs),
                              .bpcer = share(misjudged[0], rates.bona_fide)};
  if (rates.morphs == 0 || rates.bona_fide == 0) {
    return rates;
  }
  rates.curve = curve_of(sorted_by_score(trials), rates.morphs, rates.bona_fide);
  rates.accuracy = mean_accuracy(rates.curve);
  rates.auc = area_under(rates.curve);
  rates.d_eer = equal_error_rate(rates.curve, std::identity());
  rates.d_eer_worst = equal_error_rate(rates.curve, [&](OperatingPoint point) {
    return OperatingPoint{.apcer = std::lerp(share(failed[1], all[1]), 1.0, point.apcer),
                          .bpcer = std::lerp(share(failed[0], all[0]), 1.0, point.bpcer)};
  });
  for (std::size_t i = 0; i < fixed_rates.size(); ++i) {
    const auto percent = static_cast<double>(fixed_rates.at(i));
    rates.bpcer_at_apcer.at(i) = point_at(rates.curve, {Target::Rate::apcer, percent}).bpcer;
    rates.apcer_at_bpcer.at(i) = point_at(rates.curve, {Target::Rate::bpcer, percent}).apcer;
  }
  return rates;
}

}  // namespace morphflow
