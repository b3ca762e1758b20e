#include "nodes/selection/ranking.hpp"

#include <algorithm>
#include <numeric>

#include "engine/data/value.hpp"

namespace morphflow {

Ranking Ranking::by_score(std::string method, const std::vector<double>& scores, std::size_t count) {
  Ranking ranking{.method = std::move(method), .order = std::vector<std::int32_t>(scores.size())};
  std::ranges::iota(ranking.order, 0);
  std::ranges::stable_sort(ranking.order, std::greater(), [&](std::int32_t feature) { return scores[feature]; });
  ranking.order.resize(std::min(count, scores.size()));
  for (const std::int32_t feature : ranking.order) {
    ranking.scores.push_back(scores[feature]);
  }
  return ranking;
}

Value Ranking::to_value(const Layout& features) const {
  // A feature that has no place on the face gets a region of no width.
  Tensor regions = Tensor::of<float>({order.size(), 4});
  std::vector<std::string> names;
  for (const std::int32_t feature : order) {
    const Entry& entry = features.entries->at(feature);
    const auto [left, top, width, height] = entry.region.value_or(Region{.width = 0, .height = 0});
    std::ranges::copy(std::array{left, top, width, height}, &regions.values<float>()[4 * names.size()]);
    names.push_back(entry.name);
  }
  return {.type = std::string(type),
          .arrays = {{"order", Tensor::from(order)}, {"scores", Tensor::from(scores)}, {"regions", regions}},
          .details = {{"method", method}, {"names", names}}};
}

Ranking Ranking::from(const Value& value) {
  Ranking ranking{.method = value.details.at("method"),
                  .order = value.arrays.at("order").to_vector<std::int32_t>(),
                  .scores = value.arrays.at("scores").to_vector<double>()};
  for (const auto& name : value.details.at("names")) {
    const auto at = value.arrays.at("regions").slice<float>(ranking.entries.size());
    const Region region{.left = at[0], .top = at[1], .width = at[2], .height = at[3]};
    ranking.entries.push_back({.name = name, .region = region.width > 0 ? std::optional(region) : std::nullopt});
  }
  return ranking;
}

Layout Ranking::describe(Layout features, std::size_t count) {
  features.shape = {features.shape[0], std::min(count, features.shape[0])};
  return features;
}

}  // namespace morphflow
