#include <numeric>

#include "engine/data/value.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/selection/ranking.hpp"
#include "nodes/wavelet/packets.hpp"

namespace morphflow {
namespace {

class Take final : public MapNode {
 public:
  static void declare(Declaration<Take>& node) {
    node.describe(
        "Keeps the best features or bands of a ranking, best first. Of colour bands, a ranking of grey ones keeps the "
        "same for each colour.",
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
    if (colours() == 1) {
      expect_same_features(in_.layout, ranking_.layout, "ranking");
    }
    if (const std::size_t listed = Ranking::count_in(ranking_.layout); listed < kept() / colours()) {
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
      if (ranking_.connected && !is_ranked_at(entries.back().name, (entries.size() - 1) % (kept() / colours()))) {
        throw RunError("`take` was given a ranking of other features than its input's");
      }
    }
    return layout.with_entries(std::move(entries));
  }

  void prepare() override { order_ = order(); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Tensor& all = sample[in_];
    Shape shape = all.shape();
    shape[0] = order_.size();
    Tensor best = Tensor::of<float>(shape);
    const std::size_t length = best.size() / order_.size();
    const float* from = all.values<float>().data();
    float* to = best.values<float>().data();
    for (const std::int32_t feature : order_) {
      to = std::copy_n(from + feature * length, length, to);
    }
    return best;
  }

 private:
  // 3 for colour bands under a ranking of grey ones.
  [[nodiscard]] std::size_t colours() const {
    const Layout& all = in_.layout;
    const bool has_colours = all.entries && all.entries->front().name.starts_with(colour_prefixes.front());
    return has_colours && ranking_.connected && all.shape[0] == 3 * ranking_.layout.shape[0] ? 3 : 1;
  }

  [[nodiscard]] std::size_t kept() const { return std::min(count_ * colours(), in_.layout.shape[0]); }

  [[nodiscard]] bool is_ranked_at(std::string_view name, std::size_t rank) const {
    name.remove_prefix(colours() == 1 ? 0 : colour_prefixes.front().size());
    return name == ranking_.value->details.at("names").at(rank).get_ref<const std::string&>();
  }

  [[nodiscard]] std::vector<std::int32_t> order() const {
    std::vector<std::int32_t> order(kept());
    if (!ranking_.connected) {
      std::ranges::iota(order, 0);
      return order;
    }
    const auto ranked = ranking_.value->arrays.at("order").values<std::int32_t>().first(kept() / colours());
    for (std::size_t i = 0; i < order.size(); ++i) {
      order[i] = ranked[i % ranked.size()] + static_cast<std::int32_t>(i / ranked.size() * ranking_.layout.shape[0]);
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
