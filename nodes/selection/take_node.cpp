#include <numeric>

#include "engine/data/value.hpp"
#include "nodes/selection/ranking.hpp"
#include "nodes/selection/supervised.hpp"

namespace morphflow {
namespace {

class Take final : public MapNode {
 public:
  static void declare(Declaration<Take>& node) {
    node.describe("Keeps the best features or bands of a ranking, best first.",
                  "best: {type: take, in: entropy, ranking: ranking, count: 22}");
    node.input("in", &Take::in_, {kinds::features, kinds::planes},
               "What was ranked, or the bands whose entropies were.");
    node.input("ranking", &Take::ranking_, {kinds::ranking}, "Their order. Without it, the first are kept.").optional();
    node.param("count", &Take::count_, "How many; all of them if there are fewer.").between(1, 1e9);
    node.not_cached();
  }

  void check() const override {
    if (!ranking_.connected) {
      return;
    }
    expect_same_features(in_.layout, ranking_.layout, "ranking");
    if (const std::size_t listed = Ranking::count_in(ranking_.layout); listed < kept()) {
      throw InputError("the ranking lists only {} features; raise its `count`", listed).at("count");
    }
  }

  [[nodiscard]] Layout layout() const override {
    Layout layout{.shape = in_.layout.shape};
    layout.shape[0] = kept();
    if (!in_.layout.entries || (ranking_.connected && !ranking_.value)) {
      return layout;
    }
    std::vector<Entry> entries;
    for (const std::int32_t feature : order()) {
      entries.push_back(in_.layout.entries->at(feature));
      if (ranking_.connected &&
          entries.back().name !=
              ranking_.value->details.at("names").at(entries.size() - 1).get_ref<const std::string&>()) {
        throw RunError("`take` was given a ranking of other features than its input's");
      }
    }
    return layout.with_entries(std::move(entries));
  }

  void prepare() override { order_ = order(); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Tensor& all = sample[in_];
    Shape shape = all.shape();
    shape[0] = kept();
    Tensor best = Tensor::of<float>(shape);
    const std::size_t length = best.size() / kept();
    const float* from = all.values<float>().data();
    float* to = best.values<float>().data();
    for (const std::int32_t feature : order_) {
      to = std::copy_n(from + feature * length, length, to);
    }
    return best;
  }

 private:
  [[nodiscard]] std::size_t kept() const { return std::min(count_, in_.layout.shape[0]); }

  [[nodiscard]] std::vector<std::int32_t> order() const {
    std::vector<std::int32_t> order(kept());
    if (ranking_.connected) {
      std::ranges::copy(ranking_.value->arrays.at("order").values<std::int32_t>().first(kept()), order.begin());
    } else {
      std::iota(order.begin(), order.end(), 0);
    }
    return order;
  }

  Input in_;
  Input ranking_;
  std::size_t count_ = 0;
  std::vector<std::int32_t> order_;
};

const Registration<Take> registration("take");

}  // namespace
}  // namespace morphflow
