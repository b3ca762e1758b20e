#include <algorithm>

#include <boost/math/distributions/normal.hpp>
#include <fmt/ranges.h>

#include "nodes/report/chart.hpp"
#include "nodes/report/panels.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

// A rate of 0 or 1 lies at infinity, so it is drawn from far outside the plot.
double normal_deviate(double rate) {
  constexpr double least = 1e-9;
  return boost::math::quantile(boost::math::normal(), std::clamp(rate, least, 1 - least));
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
  std::string name;
  const ErrorRates* rates;
};

Chart det_chart(std::string title, std::vector<Curve> curves) {
  if (curves.size() > Chart::max_series) {
    std::ranges::stable_sort(curves, {}, [](const Curve& curve) { return curve.rates->d_eer; });
    curves.resize(Chart::max_series);
  }
  const std::size_t trials = std::max(curves.front().rates->morphs, curves.front().rates->bona_fide);
  Chart chart{.title = std::move(title),
              .x = deviate_axis("APCER %", trials),
              .y = deviate_axis("BPCER %", trials),
              .is_det = true};
  for (const auto& [name, rates] : curves) {
    Series& series = chart.series.emplace_back(
        fmt::format("{}{}D-EER {:.1f} %", name, name.empty() ? "" : ": ", 100 * rates->d_eer));
    trace(rates->curve, series);
  }
  return chart;
}

std::string test_text(const Attributes& group) {
  std::vector<std::string> values;
  for (const auto& [column, value] : group) {
    if (value != pooled) {
      values.push_back(value);
    }
  }
  return fmt::format("Tested on {}", values.empty() ? pooled : fmt::to_string(fmt::join(values, ", ")));
}

void add_chart(const Panel& panel, const Attributes& group, const Results& results, Section& section) {
  std::vector<Curve> curves;
  for (const auto& [at, experiment] : panel.members) {
    const auto& groups = experiment->assessment.groups;
    const auto result = std::ranges::find(groups, group, &GroupResult::group);
    if (result != groups.end() && !result->rates.curve.empty()) {
      curves.push_back({.name = short_text(at), .rates = &result->rates});
    }
  }
  if (!curves.empty()) {
    Chart chart = det_chart(test_text(group), std::move(curves));
    chart.subtitle = short_text(panel.at);
    section.add(std::move(chart), results);
  }
}

// The pooled groups come first, so that they are not the ones left out of a large report.
Section det_section(Section section, const Results& results, const AxisTest& varies_within, bool has_every_group) {
  const auto panels = panels_of(
      results.experiments, [](const Experiment& experiment) { return !experiment.is_candidate; }, varies_within);
  for (const Panel& panel : panels) {
    add_chart(panel, pooled_result(*panel.members.front().experiment).group, results, section);
  }
  for (const Panel& panel : has_every_group ? panels : std::vector<Panel>()) {
    const auto& groups = panel.members.front().experiment->assessment.groups;
    std::for_each(groups.begin(), groups.end() - 1,
                  [&](const GroupResult& result) { add_chart(panel, result.group, results, section); });
  }
  section.caption = "Both axes are in normal deviates, and the diagonal is APCER = BPCER. Lower left is better.";
  if (std::ranges::any_of(panels, [](const Panel& panel) { return panel.members.size() > Chart::max_series; })) {
    section.caption += fmt::format(" A figure shows at most {} curves: those with the lowest D-EER on these test rows.",
                                   Chart::max_series);
  }
  return section;
}

}  // namespace

std::vector<Section> det_sections(const Results& results) {
  const bool compares_methods = std::ranges::any_of(results.experiments, [](const Experiment& experiment) {
    return experiment.coordinates.contains("detector") &&
           (experiment.coordinates.contains("method") || experiment.coordinates.contains("classifier"));
  });
  const auto varies_within = [&](const std::string& axis) {
    return !axis.starts_with(training_axis) && (axis != "detector" || !compares_methods);
  };
  std::vector sections{det_section({.name = "det", .title = "DET curves"}, results, varies_within, true)};
  if (compares_methods) {
    const auto is_detector = [](const std::string& axis) { return axis == "detector"; };
    sections.push_back(
        det_section({.name = "det-detectors", .title = "DET curves by detector"}, results, is_detector, false));
  }
  return sections;
}

}  // namespace morphflow
