#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class MeanEvidence final : public MapNode {
 public:
  static void declare(Declaration<MeanEvidence>& node) {
    node.describe("Scores a face by the mean evidence of its patches.", "scores: {type: mean_evidence, in: evidence}");
    node.input("in", &MeanEvidence::in_, {kinds::evidence}, "From `patch_evidence`.");
    node.gives(kinds::scores);
  }

  [[nodiscard]] Layout layout() const override { return Layout::features({{"score"}}); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const auto patches = sample[in_].values<float>();
    const double sum = std::ranges::fold_left(patches, 0.0, std::plus());
    return Tensor::from(std::array{static_cast<float>(sum / static_cast<double>(patches.size()))});
  }

 private:
  Input in_;
};

const Registration<MeanEvidence> registration("mean_evidence");

}  // namespace
}  // namespace morphflow
