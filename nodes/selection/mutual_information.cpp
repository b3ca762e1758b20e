#include "nodes/selection/mutual_information.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include <tbb/parallel_for.h>

#include "nodes/selection/bit_planes.hpp"

namespace morphflow {
namespace {

constexpr double unavailable = -std::numeric_limits<double>::infinity();
constexpr std::size_t block_size = BitPlanes::block_size;

// Informations are kept in the whole units of BitPlanes, which doubles add exactly.
class GreedySelection {
 public:
  GreedySelection(const BinnedTable& table, std::span<const std::uint8_t> labels, MiMethod method)
      : planes_(table, labels), method_(method), whole_(planes_.n_log_n(labels.size())), blocks_(planes_.blocks()) {
    const double of_class =
        planes_.n_log_n(std::ranges::count(labels, 0)) + planes_.n_log_n(std::ranges::count(labels, 1));
    const BitPlanes::Variable constant = planes_.constant();
    tbb::parallel_for(std::size_t{0}, blocks_.size(), [&](std::size_t index) {
      const BitPlanes::Sums sums = planes_.sums(index, constant);
      Block& block = blocks_[index];
      for (std::size_t lane = 0; lane < block_size; ++lane) {
        const std::size_t column = index * block_size + lane;
        Feature& feature = block.features[lane] = {.alone = 1.0 * sums.with_given[lane],
                                                   .with_class = 1.0 * sums.with_given_and_class[lane]};
        feature.relevance = std::max(feature.with_class - feature.alone - of_class + whole_, 0.0);
        if (column < table.columns() && table.ranges(column).size() > 1) {
          feature.score = feature.relevance;
        }
      }
      block.find_best();
    });
  }

  // Adds the best feature to the ranking, unless only constant ones are left.
  bool pick(Ranking& ranking) {
    bring_up_to_date();
    const auto block = std::ranges::max_element(blocks_, {}, &Block::best);
    if (block->best == unavailable) {
      return false;
    }
    const auto feature = std::ranges::find(block->features, block->best, &Feature::score);
    const std::size_t column = (block - blocks_.begin()) * block_size + (feature - block->features.begin());
    const bool is_ratio = method_ == MiMethod::mrmr_miq && !chosen_.empty();
    ranking.order.push_back(static_cast<std::int32_t>(column));
    ranking.scores.push_back(feature->score * (is_ratio ? 1 : planes_.bits_per_unit()));
    if (method_ != MiMethod::relevance) {
      chosen_.push_back({.feature = *feature, .variable = planes_.variable(column)});
    }
    feature->score = unavailable;
    block->find_best();
    return true;
  }

 private:
  struct Feature {
    // The sums of n log n over its histogram, alone and with the class.
    double alone = 0;
    double with_class = 0;
    double relevance = 0;
    // Over the chosen features that it has met.
    double total = 0;
    double score = unavailable;
  };

  struct Block {
    std::array<Feature, block_size> features{};
    // How many of the chosen features its scores take into account.
    std::size_t met = 0;
    double best = unavailable;

    void find_best() { best = std::ranges::max(features, {}, &Feature::score).score; }
  };

  struct Chosen {
    Feature feature;
    BitPlanes::Variable variable;
  };

  // A CMIM score can only fall, so a block need not meet more features once it is behind one that has met them all.
  void bring_up_to_date() {
    double floor = unavailable;
    if (method_ == MiMethod::cmim) {
      const std::size_t leader = std::ranges::max_element(blocks_, {}, &Block::best) - blocks_.begin();
      update(leader, floor);
      floor = blocks_[leader].best;
    }
    std::atomic<double> rising_floor = floor;
    tbb::parallel_for(std::size_t{0}, blocks_.size(), [&](std::size_t index) {
      double known = rising_floor.load(std::memory_order_relaxed);
      update(index, known);
      const Block& block = blocks_[index];
      while (method_ == MiMethod::cmim && block.best > known &&
             !rising_floor.compare_exchange_weak(known, block.best)) {
      }
    });
  }

  void update(std::size_t index, double floor) {
    Block& block = blocks_[index];
    while (block.met < chosen_.size() && block.best >= floor && block.best != unavailable) {
      const auto& [given, variable] = chosen_[block.met++];
      const BitPlanes::Sums sums = planes_.sums(index, variable);
      for (std::size_t lane = 0; lane < block_size; ++lane) {
        Feature& feature = block.features[lane];
        if (feature.score != unavailable) {
          feature.score = rescore(feature, given, sums.with_given[lane], sums.with_given_and_class[lane], block.met);
        }
      }
      block.find_best();
    }
  }

  double rescore(Feature& feature, const Feature& given, double joint, double joint_with_class, std::size_t met) const {
    const double shared = std::max(joint - feature.alone - given.alone + whole_, 0.0);
    const double conditional = std::max(joint_with_class + given.alone - joint - given.with_class, 0.0);
    const auto mean_with = [&](double term) { return (feature.total += term) / static_cast<double>(met); };
    switch (method_) {
      case MiMethod::mrmr_mid:
        return feature.relevance - mean_with(shared);
      case MiMethod::mrmr_miq:
        // One unit stands in for no redundancy at all.
        return feature.relevance / std::max(mean_with(shared), 1.0);
      case MiMethod::nmifs:
        return feature.relevance -
               mean_with(shared / (whole_ - std::max(feature.alone, given.alone))) / planes_.bits_per_unit();
      case MiMethod::cmim:
        return std::min(feature.score, conditional);
      default:
        return mean_with(conditional);
    }
  }

  BitPlanes planes_;
  MiMethod method_;
  // N log N.
  double whole_;
  std::vector<Block> blocks_;
  std::vector<Chosen> chosen_;
};

}  // namespace

Ranking rank_by_information(const BinnedTable& table, std::span<const std::uint8_t> labels, MiMethod method,
                            std::size_t count, const std::function<void()>& between_picks) {
  Ranking ranking;
  GreedySelection selection(table, labels, method);
  while (ranking.order.size() < count && selection.pick(ranking)) {
    between_picks();
  }
  for (std::size_t column = 0; column < table.columns() && ranking.order.size() < count; ++column) {
    if (table.ranges(column).size() == 1) {
      ranking.order.push_back(static_cast<std::int32_t>(column));
      ranking.scores.push_back(0);
    }
  }
  return ranking;
}

}  // namespace morphflow
