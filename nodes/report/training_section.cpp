#include <algorithm>

#include <fmt/format.h>

#include "engine/data/value.hpp"
#include "nodes/report/chart.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

Chart training_chart(const NamedValue& network) {
  const nlohmann::json& details = network.value->details;
  const nlohmann::json& history = details.at("history");
  const auto style = history.size() > 1 ? Series::Style::line : Series::Style::dots;
  Series training{.name = "training", .style = style};
  Series validation{.name = "validation", .style = style};
  Series cuts{.name = "the rate is cut", .style = Series::Style::dots};
  double greatest = 0;
  for (std::size_t i = 0; i < history.size(); ++i) {
    training.points.emplace_back(i + 1, history[i].at("loss"));
    validation.points.emplace_back(i + 1, history[i].at("validation_loss"));
    greatest = std::max({greatest, training.points.back().second, validation.points.back().second});
    if (i + 1 < history.size() && history[i + 1].at("rate") != history[i].at("rate")) {
      cuts.points.push_back(validation.points.back());
    }
  }
  const auto best = *std::ranges::min_element(validation.points, {}, &std::pair<double, double>::second);
  Chart chart{
      .title = network.label,
      .subtitle = fmt::format("weights={}; {}", details.at("weights").get<std::string>(),
                              details.at("hardware").get<std::string>()),
      .x = Axis::linear("Epoch", 0, std::max(6.0, static_cast<double>(history.size()))),
      .y = Axis::linear("Contrastive loss", 0, greatest),
      .series = {training, validation, {fmt::format("kept: epoch {}", best.first), Series::Style::dots, {best}}},
      .height = 200};
  if (!cuts.points.empty()) {
    chart.series.push_back(cuts);
  }
  return chart;
}

}  // namespace

Section training_section(const Results& results) {
  Section section{.name = "training",
                  .title = "Training",
                  .caption = "The mean loss of each epoch. The weights with the lowest validation loss are kept."};
  for (const NamedValue& network : results.networks) {
    if (network.value->details.contains("history")) {
      section.add(training_chart(network), results);
    }
  }
  return section;
}

}  // namespace morphflow
