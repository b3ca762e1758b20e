#include <cmath>

#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Difference final : public MapNode {
 public:
  static void declare(Declaration<Difference>& node) {
    node.describe("For each pair, the document's features less those of the live photo.",
                  "change: {type: difference, in: texture, rows: pairs}");
    node.input("in", &Difference::in_, {kinds::features}, "Features of photos.").of_parents();
    node.param("absolute", &Difference::is_absolute_, "Whether the signs are dropped.").or_default(false);
    node.not_cached();
  }

  void check() const override { expect_pairs(*in_.rows, std::string(rows_port)); }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const std::span photos = sample.parents(in_);
    Tensor change = Tensor::of<float>(photos[0].shape());
    std::ranges::transform(
        photos[0].values<float>(), photos[1].values<float>(), change.values<float>().begin(),
        [&](float document, float live) { return is_absolute_ ? std::abs(document - live) : document - live; });
    return change;
  }

 private:
  Input in_;
  bool is_absolute_ = false;
};

const Registration<Difference> registration("difference");

}  // namespace
}  // namespace morphflow
