#include "nodes/selection/mutual_information.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include <tbb/parallel_for.h>

namespace morphflow {
namespace {

constexpr double unavailable = -std::numeric_limits<double>::infinity();
constexpr std::size_t block_size = Estimator::block_size;
// In bits. It stands in for no redundancy at all, so that a quotient stays finite.
constexpr double least_redundancy = 1e-9;

class GreedySelection {
 public:
  GreedySelection(Estimator& estimator, MiMethod method)
      : estimator_(estimator),
        features_(estimator.features()),
        method_(method),
        blocks_((features_.size() + block_size - 1) / block_size) {
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      Block& block = blocks_[index];
      for (std::size_t lane = 0, feature = index * block_size; lane < block_size; ++lane, ++feature) {
        const bool varies = feature < features_.size() && features_[feature].entropy > 0;
        block.scores[lane] = varies ? features_[feature].relevance : unavailable;
      }
      block.best = std::ranges::max(block.scores);
    }
  }

  // Adds the best feature to the ranking, unless only constant ones are left.
  bool pick(Ranking& ranking) {
    bring_up_to_date();
    const auto block = std::ranges::max_element(blocks_, {}, &Block::best);
    if (block->best == unavailable) {
      return false;
    }
    const std::size_t lane = std::ranges::max_element(block->scores) - block->scores.begin();
    chosen_.push_back((block - blocks_.begin()) * block_size + lane);
    estimator_.choose(chosen_.back());
    ranking.order.push_back(static_cast<std::int32_t>(chosen_.back()));
    ranking.scores.push_back(std::exchange(block->scores[lane], unavailable));
    block->best = std::ranges::max(block->scores);
    return true;
  }

 private:
  struct Block {
    double best = unavailable;
    // How many of the chosen features its scores take into account.
    std::size_t met = 0;
    Estimator::Block scores{};
    // The sum of each feature's terms over those.
    Estimator::Block totals{};
  };

  void bring_up_to_date() {
    if (method_ == MiMethod::cmim2) {
      tbb::parallel_for(0UZ, blocks_.size(), [&](std::size_t index) { update(index, unavailable); });
      return;
    }
    if (method_ != MiMethod::cmim && !chosen_.empty()) {
      tbb::parallel_for(0UZ, blocks_.size(), [&](std::size_t index) { rescore(index); });
    }
    // These scores can only fall as terms come in, so a block need not meet more features once it is behind one that
    // has met them all. The likeliest blocks go first, to raise that floor early.
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(blocks_.size());
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      order.emplace_back(-blocks_[index].best, index);
    }
    constexpr std::size_t likeliest = 8;
    const auto rest = order.begin() + static_cast<std::ptrdiff_t>(std::min(likeliest, order.size()));
    std::ranges::partial_sort(order, rest);
    double floor = unavailable;
    std::for_each(order.begin(), rest,
                  [&](const auto& entry) { floor = std::max(floor, update(entry.second, floor)); });
    std::erase_if(order, [&](const auto& entry) { return blocks_[entry.second].best < floor; });
    std::atomic<double> rising = floor;
    tbb::parallel_for(0UZ, order.size(), [&](std::size_t position) {
      double known = rising.load(std::memory_order_relaxed);
      const double best = update(order[position].second, known);
      while (best > known && !rising.compare_exchange_weak(known, best)) {
      }
    });
  }

  // Returns the block's best score, which is up to date unless it is below the floor.
  double update(std::size_t index, double floor) {
    Block& block = blocks_[index];
    const bool is_conditional = method_ == MiMethod::cmim || method_ == MiMethod::cmim2;
    while (block.met < chosen_.size() && block.best >= floor && block.best != unavailable) {
      const Estimator::Block terms =
          is_conditional ? estimator_.conditional(index, block.met) : estimator_.shared(index, block.met);
      const double chosen_entropy = features_[chosen_[block.met++]].entropy;
      for (std::size_t lane = 0; lane < block_size; ++lane) {
        if (block.scores[lane] == unavailable) {
          continue;
        }
        if (method_ == MiMethod::cmim) {
          block.scores[lane] = std::min(block.scores[lane], terms[lane]);
        } else if (method_ == MiMethod::nmifs) {
          block.totals[lane] += terms[lane] / std::min(features_[index * block_size + lane].entropy, chosen_entropy);
        } else {
          block.totals[lane] += terms[lane];
        }
      }
      rescore(index);
    }
    return block.best;
  }

  // The terms of chosen features that the block has yet to meet count as 0.
  void rescore(std::size_t index) {
    Block& block = blocks_[index];
    for (std::size_t lane = 0; lane < block_size && method_ != MiMethod::cmim; ++lane) {
      if (block.scores[lane] != unavailable) {
        const double mean = block.totals[lane] / static_cast<double>(chosen_.size());
        block.scores[lane] = score_of(features_[index * block_size + lane].relevance, mean);
      }
    }
    block.best = std::ranges::max(block.scores);
  }

  [[nodiscard]] double score_of(double relevance, double mean) const {
    if (method_ == MiMethod::mrmr_miq) {
      return relevance / std::max(mean, least_redundancy);
    }
    return method_ == MiMethod::cmim2 ? mean : relevance - mean;
  }

  Estimator& estimator_;
  const std::vector<Estimator::Feature>& features_;
  MiMethod method_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> chosen_;
};

}  // namespace

Ranking rank_by_information(Estimator& estimator, MiMethod method, std::size_t count,
                            const std::function<void()>& between_picks) {
  Ranking ranking;
  GreedySelection selection(estimator, method);
  while (ranking.order.size() < count && selection.pick(ranking)) {
    between_picks();
  }
  for (std::size_t feature = 0; feature < estimator.features().size() && ranking.order.size() < count; ++feature) {
    if (estimator.features()[feature].entropy == 0) {
      ranking.order.push_back(static_cast<std::int32_t>(feature));
      ranking.scores.push_back(0);
    }
  }
  return ranking;
}

}  // namespace morphflow
