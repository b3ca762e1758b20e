#include <algorithm>
#include <ranges>

#include "engine/data/value.hpp"
#include "nodes/report/chart.hpp"
#include "nodes/report/sections.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_bands = 64;
constexpr double band_width = 15;

Chart kld_chart(const NamedValue& named) {
  const Ranking ranking = Ranking::from(*named.value);
  const std::size_t count = std::min(ranking.order.size(), max_bands);
  const auto groups = named.value->details.at("groups").get<std::vector<std::string>>();
  const auto divergences = named.value->details.at("divergences").get<std::vector<std::vector<double>>>();
  Chart chart{
      .title = named.label,
      .x = {.title = "Band, best first", .low = -0.7, .high = static_cast<double>(count) - 0.3},
      .series = {{.name = groups.size() == 1 ? groups.front() : "mean of the datasets", .style = Series::Style::bars}},
      .width = std::max(300.0, band_width * static_cast<double>(count)),
      .height = 200,
      .turns_labels = true};
  const std::size_t dotted = groups.size() == 1 ? 0 : std::min(groups.size(), Chart::max_series - 1);
  for (const std::string& group : groups | std::views::take(dotted)) {
    chart.series.push_back({.name = group, .style = Series::Style::dots});
  }
  double greatest = 0;
  for (std::size_t rank = 0; rank < count; ++rank) {
    const auto place = static_cast<double>(rank);
    chart.x.ticks.push_back({.place = place, .label = ranking.entries[rank].name});
    double mean = 0;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const double divergence = divergences[group][ranking.order[rank]];
      mean += divergence / static_cast<double>(groups.size());
      greatest = std::max(greatest, divergence);
      if (group < dotted) {
        chart.series[group + 1].points.emplace_back(place, divergence);
      }
    }
    chart.series.front().points.emplace_back(place, mean);
  }
  chart.y = Axis::linear("KLD, nats", 0, greatest);
  return chart;
}

}  // namespace

Section kld_section(const Results& results) {
  Section section{.name = "kld",
                  .title = "KLD per band",
                  .caption =
                      "The Kullback-Leibler divergence between the entropies of bona fide and morphed faces, on the "
                      "rows that the ranking was fitted on."};
  for (const NamedValue& ranking : results.rankings) {
    if (ranking.value->details.contains("divergences")) {
      section.add(kld_chart(ranking), results);
    }
  }
  return section;
}

}  // namespace morphflow
