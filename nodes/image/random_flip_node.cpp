#include <opencv2/core.hpp>

#include "engine/data/random.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class RandomFlip final : public MapNode {
 public:
  static void declare(Declaration<RandomFlip>& node) {
    node.describe(
        "Mirrors half of the faces, other ones in each epoch of a training. Everything else sees them as they are.",
        "flipped: {type: random_flip, in: gray}");
    node.input("in", &RandomFlip::in_, {kinds::image}, "Aligned faces.");
    node.param("seed", &RandomFlip::seed_, "Decides which.").or_default(1);
    node.not_cached();
  }

  [[nodiscard]] bool augments() const override { return true; }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    if (Random(sample.seed(seed_)).below(2) == 0) {
      return sample[in_];
    }
    Tensor mirrored(Element::uint8, sample[in_].shape());
    cv::flip(as_mat(sample[in_]), as_mat(mirrored), 1);
    return mirrored;
  }

 private:
  Input in_;
  std::uint64_t seed_ = 0;
};

const Registration<RandomFlip> registration("random_flip");

}  // namespace
}  // namespace morphflow
