#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

namespace morphflow {

struct Value;

struct ForestOptions {
  std::size_t trees = 300;
  // How many features a split looks at; 0 is the square root of their number.
  std::size_t features_per_split = 0;
  std::size_t min_leaf = 1;
  // Whether each tree sees rows drawn with replacement, or all of them.
  bool bootstrap = true;
  // Whether the classes weigh the same in all, in the splits and in the score.
  bool balanced = true;
  std::uint64_t seed = 1;
};

// Decision trees grown by Gini impurity on features cut into at most 256 bins.
class Forest {
 public:
  // A leaf has no feature, and its value is the share of morphs. Elsewhere, a row goes to `left` if its
  // feature is at most the value, and otherwise to the node after that.
  struct Node {
    std::int32_t feature = -1;
    float value = 0;
    std::int32_t left = 0;
  };

  // The result does not depend on the number of threads. `between_trees` may throw.
  static Forest grow(
      const Tensor& features, std::span<const std::uint8_t> labels, const ForestOptions& options,
      const std::function<void()>& between_trees = [] {});

  static Forest from(const Value& value);
  [[nodiscard]] Value to_value() const;

  // The mean of the leaves that the row reaches, reweighed if the classes are balanced.
  [[nodiscard]] float score(std::span<const float> features) const;

 private:
  std::vector<Node> nodes_;
  std::vector<std::int32_t> roots_;
  double morph_weight_ = 1;
};

}  // namespace morphflow
