#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"
#include "nodes/image/decode.hpp"

namespace morphflow {
namespace {

class Resave final : public Degradation {
 public:
  static void declare(Declaration<Resave>& node) {
    node.describe(
        "Makes aligned faces look as if they had come from a JPEG file of their own: it scales each, encodes and "
        "decodes it, and scales it back slightly askew, as aligning would.",
        "small: {type: resave, in: examples, scale: 0.4, up_to: 0.8, least_quality: 40, share: 0.3}");
    declare_degradation(node, "scale", "The file's size, as a share of the face's.", {0.05, 4}, 1);
    node.param("least_quality", &Resave::least_quality_, "Each file's is random, from this on libjpeg's scale.")
        .between(1, 100)
        .or_default(75);
    node.param("most_quality", &Resave::most_quality_, "Up to this.").between(1, 100).or_default(98);
    node.uses_library("decoders", decoder_versions());
  }

  [[nodiscard]] Layout layout() const override {
    Layout layout = in_.layout;
    layout.marks.insert(moved_mark);
    return layout;
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& face, double scale, Random& random) const override {
    return resaved(face, scale, cvRound(random.uniform(least_quality_, most_quality_)), random);
  }

 private:
  int least_quality_ = 0;
  int most_quality_ = 0;
};

const Registration<Resave> registration("resave");

}  // namespace
}  // namespace morphflow
