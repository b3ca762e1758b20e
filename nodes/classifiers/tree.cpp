#include "nodes/classifiers/tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "engine/data/random.hpp"
#include "nodes/classifiers/balance.hpp"

namespace morphflow {
namespace {

// Rows of both classes, counted in one addition: bona fide in the lower half and morphs in the upper.
using Counts = std::uint64_t;

Counts one_of(std::uint8_t label) { return Counts{1} << (32U * label); }
std::uint32_t bona_fide_in(Counts counts) { return static_cast<std::uint32_t>(counts); }
std::uint32_t morphs_in(Counts counts) { return static_cast<std::uint32_t>(counts >> 32U); }

class TreeGrower {
 public:
  TreeGrower(const BinnedTable& table, const ForestOptions& options, const Digest& seed)
      : table_(table), options_(options), random_(seed), features_(table.columns()) {
    std::ranges::iota(features_, 0);
  }

  std::vector<Forest::Node> grow(std::span<const std::uint8_t> labels) {
    const Counts all = draw_rows(labels);
    morph_weight_ = morph_weight(labels, options_.balanced);
    std::vector<Forest::Node> nodes(1);
    for (std::vector<Open> open{{.node = 0, .rows = drawn_, .counts = all}}; !open.empty();) {
      const auto [node, rows, counts] = open.back();
      open.pop_back();
      const Split split = bona_fide_in(counts) > 0 && morphs_in(counts) > 0 ? best_split(rows, counts) : Split();
      if (split.left == 0) {
        nodes[node].value = static_cast<float>(1.0 * morphs_in(counts) / (morphs_in(counts) + bona_fide_in(counts)));
        continue;
      }
      const std::uint8_t* bins = table_.column(split.feature).data();
      const auto right =
          std::ranges::partition(rows, [&](const Drawn& drawn) { return bins[drawn.row] <= split.last_left; });
      nodes[node] = {
          .feature = split.feature, .value = threshold_of(split), .left = static_cast<std::int32_t>(nodes.size())};
      open.push_back({.node = nodes.size(), .rows = {rows.begin(), right.begin()}, .counts = split.left});
      open.push_back({.node = nodes.size() + 1, .rows = right, .counts = counts - split.left});
      nodes.resize(nodes.size() + 2);
    }
    return nodes;
  }

 private:
  struct Drawn {
    std::size_t row;
    Counts counts;
  };

  struct Open {
    std::size_t node;
    std::span<Drawn> rows;
    Counts counts;
  };

  struct Split {
    double impurity = INFINITY;
    std::int32_t feature = 0;
    std::size_t last_left = 0;
    std::size_t first_right = 0;
    // None if no split was found.
    Counts left = 0;
  };

  // Each class is drawn from by itself, so that no tree lacks the rarer one.
  Counts draw_rows(std::span<const std::uint8_t> labels) {
    std::array<std::vector<std::size_t>, 2> classes;
    for (std::size_t row = 0; row < labels.size(); ++row) {
      classes.at(labels[row]).push_back(row);
    }
    std::vector<Counts> draws(labels.size());
    Counts all = 0;
    for (const std::vector<std::size_t>& rows : classes) {
      for (const std::size_t row : rows) {
        draws[options_.bootstrap ? rows[random_.below(rows.size())] : row] += one_of(labels[row]);
        all += one_of(labels[row]);
      }
    }
    for (std::size_t row = 0; row < draws.size(); ++row) {
      if (draws[row] > 0) {
        drawn_.push_back({.row = row, .counts = draws[row]});
      }
    }
    return all;
  }

  // A feature that is constant on these rows does not count as one that was looked at.
  Split best_split(std::span<const Drawn> rows, Counts counts) {
    const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(features_.size())));
    std::size_t wanted = options_.features_per_split > 0 ? options_.features_per_split : root;
    Split best;
    for (std::size_t i = 0; i < features_.size() && wanted > 0; ++i) {
      std::swap(features_[i], features_[i + random_.below(features_.size() - i)]);
      wanted -= try_feature(features_[i], rows, counts, best) ? 1 : 0;
    }
    return best;
  }

  // Most nodes hold few rows, so only the bins that they fill are visited, and cleared on the way.
  bool try_feature(std::int32_t feature, std::span<const Drawn> rows, Counts all, Split& best) {
    const std::uint8_t* bins = table_.column(feature).data();
    std::array<std::uint64_t, BinnedTable::max_bins / 64> filled{};
    for (const auto& [row, counts] : rows) {
      const std::size_t bin = bins[row];
      histogram_[bin] += counts;
      filled[bin / 64] |= std::uint64_t{1} << bin % 64;
    }
    Counts left = 0;
    std::size_t last = 0;
    bool varies = false;
    for (std::size_t word = 0; word < filled.size(); ++word) {
      for (std::uint64_t rest = filled[word]; rest != 0; rest &= rest - 1) {
        const std::size_t bin = 64 * word + std::countr_zero(rest);
        if (left != 0) {
          varies = true;
          if (const double impurity = impurity_of(left, all - left);
              impurity < best.impurity && fills_leaves(left, all - left)) {
            best = {.impurity = impurity, .feature = feature, .last_left = last, .first_right = bin, .left = left};
          }
        }
        left += std::exchange(histogram_[bin], 0);
        last = bin;
      }
    }
    return varies;
  }

  // The Gini impurities of the two sides, each times its weight, up to a factor.
  [[nodiscard]] double impurity_of(Counts left, Counts right) const {
    const double left_bona_fide = bona_fide_in(left);
    const double right_bona_fide = bona_fide_in(right);
    const double left_morphs = morph_weight_ * morphs_in(left);
    const double right_morphs = morph_weight_ * morphs_in(right);
    const double left_weight = left_bona_fide + left_morphs;
    const double right_weight = right_bona_fide + right_morphs;
    return (left_bona_fide * left_morphs * right_weight + right_bona_fide * right_morphs * left_weight) /
           (left_weight * right_weight);
  }

  [[nodiscard]] bool fills_leaves(Counts left, Counts right) const {
    return std::min(bona_fide_in(left) + morphs_in(left), bona_fide_in(right) + morphs_in(right)) >= options_.min_leaf;
  }

  // Midway between the two sides, unless they are neighbouring floats and that rounds up.
  [[nodiscard]] float threshold_of(const Split& split) const {
    const float left = table_.ranges(split.feature)[split.last_left].high;
    const float right = table_.ranges(split.feature)[split.first_right].low;
    const float middle = std::midpoint(left, right);
    return middle < right ? middle : left;
  }

  const BinnedTable& table_;
  const ForestOptions& options_;
  Random random_;
  std::vector<std::int32_t> features_;
  std::vector<Drawn> drawn_;
  std::array<Counts, BinnedTable::max_bins> histogram_{};
  double morph_weight_ = 1;
};

}  // namespace

std::vector<Forest::Node> grow_tree(const BinnedTable& table, std::span<const std::uint8_t> labels,
                                    const ForestOptions& options, const Digest& seed) {
  return TreeGrower(table, options, seed).grow(labels);
}

}  // namespace morphflow
