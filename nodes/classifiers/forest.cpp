#include "nodes/classifiers/forest.hpp"

#include <ranges>

#include <tbb/parallel_for.h>

#include "engine/data/value.hpp"
#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/tree.hpp"

namespace morphflow {

Forest Forest::grow(const Tensor& features, std::span<const std::uint8_t> labels, const ForestOptions& options,
                    const std::function<void()>& between_trees) {
  const BinnedTable table(features, BinnedTable::max_bins);
  std::vector<std::vector<Node>> trees(options.trees);
  tbb::parallel_for(0UZ, trees.size(), [&](std::size_t tree) {
    between_trees();
    trees[tree] = grow_tree(table, labels, options, digest_of(options.seed, tree));
  });
  Forest forest;
  forest.morph_weight_ = morph_weight(labels, options.balanced);
  for (const std::vector<Node>& tree : trees) {
    const auto root = forest.roots_.emplace_back(static_cast<std::int32_t>(forest.nodes_.size()));
    for (const Node& node : tree) {
      forest.nodes_.push_back(
          {.feature = node.feature, .value = node.value, .left = node.feature < 0 ? 0 : root + node.left});
    }
  }
  return forest;
}

Forest Forest::from(const Value& value) {
  const auto features = value.arrays.at("feature").values<std::int32_t>();
  const auto values = value.arrays.at("value").values<float>();
  const auto lefts = value.arrays.at("left").values<std::int32_t>();
  Forest forest;
  forest.roots_ = value.arrays.at("roots").to_vector<std::int32_t>();
  forest.morph_weight_ = value.details.at("morph_weight");
  forest.nodes_.reserve(features.size());
  for (std::size_t i = 0; i < features.size(); ++i) {
    forest.nodes_.push_back({.feature = features[i], .value = values[i], .left = lefts[i]});
  }
  return forest;
}

Value Forest::to_value() const {
  const auto array_of = [&](auto member) { return Tensor::from(std::views::transform(nodes_, member)); };
  return {.type = "forest",
          .arrays = {{"feature", array_of(&Node::feature)},
                     {"value", array_of(&Node::value)},
                     {"left", array_of(&Node::left)},
                     {"roots", Tensor::from(roots_)}},
          .details = {{"morph_weight", morph_weight_}}};
}

float Forest::score(std::span<const float> features) const {
  // All trees take a step in turn, so that the processor waits for many nodes at once and not for one after another.
  std::vector<std::int32_t> places = roots_;
  double sum = 0;
  for (std::size_t walking = places.size(); walking > 0;) {
    std::size_t still_walking = 0;
    for (const std::int32_t place : std::span(places).first(walking)) {
      const Node& node = nodes_[place];
      const bool is_leaf = node.feature < 0;
      sum += is_leaf ? node.value : 0;
      places[still_walking] = node.left + (features[std::max(node.feature, 0)] > node.value ? 1 : 0);
      still_walking += is_leaf ? 0 : 1;
    }
    walking = still_walking;
  }
  return weighted_share(sum, static_cast<double>(roots_.size()) - sum, morph_weight_);
}

}  // namespace morphflow
