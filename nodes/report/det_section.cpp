#include <algorithm>
#include <numbers>

#include <boost/math/special_functions/erf.hpp>
#include <fmt/ranges.h>

#include "nodes/report/chart.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

// A rate of 0 or 1 lies at infinity, so it is drawn from far outside the plot.
double normal_deviate(double rate) {
  constexpr double least = 1e-9;
  return std::numbers::sqrt2 * boost::math::erf_inv(2 * std::clamp(rate, least, 1 - least) - 1);
}

// It reaches down to about the least rate that the trials can show.
Axis deviate_axis(std::string title, std::size_t trials) {
  const double least = std::min(100.0 / static_cast<double>(trials), 1.0);
  Axis axis{.title = std::move(title), .high = normal_deviate(0.9)};
  for (const double percent : {80.0, 60.0, 40.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.1, 0.01}) {
    axis.low = normal_deviate(percent / 100);
    axis.ticks.push_back({.place = axis.low, .label = fmt::to_string(percent)});
    if (percent <= least) {
      break;
    }
  }
  return axis;
}

// Where both rates move at once, as over tied scores, the straight line between them is bent on these axes.
void trace(std::span<const OperatingPoint> curve, Series& series) {
  constexpr int pieces_of_a_slope = 12;
  OperatingPoint from = curve.front();
  for (const OperatingPoint& to : curve) {
    const bool is_long_slope = std::min(to.apcer - from.apcer, from.bpcer - to.bpcer) > 0.005;
    const int pieces = is_long_slope ? pieces_of_a_slope : 1;
    for (int piece = 1; piece <= pieces; ++piece) {
      const double along = 1.0 * piece / pieces;
      series.points.emplace_back(normal_deviate(std::lerp(from.apcer, to.apcer, along)),
                                 normal_deviate(std::lerp(from.bpcer, to.bpcer, along)));
    }
    from = to;
  }
}

struct Curve {
  const Experiment* experiment;
  const ErrorRates* rates;
};

Chart det_chart(const Attributes& group, std::vector<Curve> curves) {
  if (curves.size() > Chart::max_series) {
    std::ranges::stable_sort(curves, {}, [](const Curve& curve) { return curve.rates->d_eer; });
    curves.resize(Chart::max_series);
  }
  const std::size_t trials = std::max(curves.front().rates->morphs, curves.front().rates->bona_fide);
  Chart chart{.title = group.text(),
              .x = deviate_axis("APCER %", trials),
              .y = deviate_axis("BPCER %", trials),
              .has_diagonal = true};
  for (const auto& [experiment, rates] : curves) {
    const std::string name = experiment->coordinates.text();
    Series& series = chart.series.emplace_back(
        fmt::format("{}{}D-EER {:.1f} %", name, name.empty() ? "" : ": ", 100 * rates->d_eer));
    trace(rates->curve, series);
  }
  return chart;
}

}  // namespace

Section det_section(const Results& results) {
  std::vector<std::pair<Attributes, std::vector<Curve>>> groups;
  for (const Experiment& experiment : results.experiments) {
    for (const GroupResult& result : experiment.assessment.groups) {
      if (result.rates.curve.empty()) {
        continue;
      }
      const auto found = std::ranges::find(groups, result.group, &decltype(groups)::value_type::first);
      auto& curves =
          found != groups.end() ? found->second : groups.emplace_back(result.group, std::vector<Curve>()).second;
      curves.push_back({.experiment = &experiment, .rates = &result.rates});
    }
  }
  Section section{
      .name = "det",
      .title = "DET curves",
      .caption = "Both axes are in normal deviates, and the diagonal is APCER = BPCER. Lower left is better."};
  for (const auto& [group, curves] : groups) {
    section.add(det_chart(group, curves), results);
  }
  if (std::ranges::any_of(groups, [](const auto& group) { return group.second.size() > Chart::max_series; })) {
    section.caption += fmt::format(" A figure shows at most {} curves: those with the lowest D-EER on these test rows.",
                                   Chart::max_series);
  }
  return section;
}

}  // namespace morphflow
