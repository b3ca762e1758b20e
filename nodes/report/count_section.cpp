#include <algorithm>
#include <cstdlib>

#include "nodes/report/chart.hpp"
#include "nodes/report/panels.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

const std::string count_axis = "k";

Chart count_chart(const Panel& panel, const std::string& measure, double ErrorRates::* rate) {
  Chart chart{.title = short_text(panel.at), .height = 200};
  double least = 100;
  double greatest = 0;
  double most_features = 0;
  for (auto [at, experiment] : panel.members) {
    const double count = std::strtod(experiment->coordinates[count_axis].c_str(), nullptr);
    const double percent = 100 * (pooled_result(*experiment).rates.*rate);
    at.erase(count_axis);
    const std::string name = at.empty() ? measure : short_text(at);
    const auto found = std::ranges::find(chart.series, name, &Series::name);
    if (std::isfinite(count) && !std::isnan(percent) &&
        (found != chart.series.end() || chart.series.size() < Chart::max_series)) {
      (found != chart.series.end() ? *found : chart.series.emplace_back(name)).points.emplace_back(count, percent);
      least = std::min(least, percent);
      greatest = std::max(greatest, percent);
      most_features = std::max(most_features, count);
    }
  }
  for (Series& series : chart.series) {
    std::ranges::sort(series.points);
    series.style = series.points.size() > 1 ? Series::Style::line : Series::Style::dots;
  }
  chart.x = Axis::linear("Features", 0, most_features);
  chart.y = Axis::linear(measure, std::min(least, greatest), greatest);
  return chart;
}

}  // namespace

Section count_section(const Results& results) {
  Section section{
      .name = "count",
      .title = "D-EER and accuracy by number of features",
      .caption =
          "On all test rows together. Accuracy is the mean over the two classes, at a score of 0.5. To pick "
          "a count from these curves would be to choose on the test people."};
  const auto has_count = [](const Experiment& experiment) { return experiment.coordinates.contains(count_axis); };
  const auto varies_within = [](const std::string& axis) {
    return axis != "detector" && !axis.starts_with(training_axis);
  };
  for (const Panel& panel : panels_of(results.experiments, has_count, varies_within)) {
    section.add(count_chart(panel, "D-EER %", &ErrorRates::d_eer), results);
    section.add(count_chart(panel, "Accuracy %", &ErrorRates::accuracy), results);
  }
  return section;
}

}  // namespace morphflow
