#include "nodes/report/histogram_chart.hpp"

#include <algorithm>
#include <cmath>

namespace morphflow {

Chart histogram_chart(const std::array<std::vector<double>, 2>& by_class, const std::string& measure) {
  const double least = std::min(std::ranges::min(by_class[0]), std::ranges::min(by_class[1]));
  const double greatest = std::max(std::ranges::max(by_class[0]), std::ranges::max(by_class[1]));
  Chart chart{.x = Axis::linear(measure, least, greatest), .height = 160};
  // Rice's rule, on the smaller class.
  const auto bins = std::clamp(std::lround(2 * std::cbrt(std::min(by_class[0].size(), by_class[1].size()))), 10L, 50L);
  const double width = (greatest > least ? greatest - least : chart.x.high - least) / static_cast<double>(bins);
  double peak = 0;
  for (const std::vector<double>& values : by_class) {
    std::vector<double> densities(bins);
    for (const double value : values) {
      densities[std::min(static_cast<long>((value - least) / width), bins - 1)] +=
          1 / (width * static_cast<double>(values.size()));
    }
    Series& outline = chart.series.emplace_back(chart.series.empty() ? "bona fide" : "morph");
    outline.points.emplace_back(least, 0);
    for (const double density : densities) {
      const double left = outline.points.back().first;
      outline.points.insert(outline.points.end(), {{left, density}, {left + width, density}});
      peak = std::max(peak, density);
    }
    outline.points.emplace_back(outline.points.back().first, 0);
  }
  chart.y = Axis::linear("Density", 0, peak);
  return chart;
}

}  // namespace morphflow
