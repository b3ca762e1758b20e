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
    node.input("ranking", &Take::ranking_, {kinds::ranking}, "Their order.");
    node.param("count", &Take::count_, "How many; all of them if there are fewer.").between(1, 1e9);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    expect_same_features(in_.layout, ranking_.layout, "ranking");
    if (const std::size_t listed = Ranking::count_in(ranking_.layout); listed < kept()) {
      throw InputError("the ranking lists only {} features; raise its `count`", listed).at("count");
    }
    Layout layout{.shape = in_.layout.shape};
    layout.shape[0] = kept();
    if (!ranking_.value) {
      return layout;
    }
    std::vector<Entry> entries;
    for (const std::int32_t feature : order()) {
      entries.push_back(in_.layout.entries->at(feature));
      if (entries.back().name !=
          ranking_.value->details.at("names").at(entries.size() - 1).get_ref<const std::string&>()) {
        throw RunError("`take` was given a ranking of other features than its input's");
      }
    }
    return layout.with_entries(std::move(entries));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Tensor& all = sample[in_];
    Shape shape = all.shape();
    shape[0] = kept();
    Tensor best = Tensor::of<float>(shape);
    const std::size_t length = best.size() / kept();
    const float* from = all.values<float>().data();
    float* to = best.values<float>().data();
    for (const std::int32_t feature : order()) {
      to = std::copy_n(from + feature * length, length, to);
    }
    return best;
  }

 private:
  [[nodiscard]] std::size_t kept() const { return std::min(count_, in_.layout.shape[0]); }

  [[nodiscard]] std::span<const std::int32_t> order() const {
    return ranking_.value->arrays.at("order").values<std::int32_t>().first(kept());
  }

  Input in_;
  Input ranking_;
  std::size_t count_ = 0;
};

const Registration<Take> registration("take");

}  // namespace
}  // namespace morphflow
