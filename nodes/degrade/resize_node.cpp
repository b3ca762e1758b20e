#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"
#include "nodes/image/resize.hpp"

namespace morphflow {
namespace {

class Resize final : public Degradation {
 public:
  static void declare(Declaration<Resize>& node) {
    node.describe("Scales photos, by averaging where they shrink and bicubically where they grow.",
                  "small: {type: resize, in: corpus, height: 531}");
    declare_degradation(node, "scale", "The factor.", {0.01, 8}, 1);
    node.param("height", &Resize::height_, "If not 0, the height in pixels that a `scale` of 1 gives.")
        .between(0, 10'000)
        .or_default(0);
    node.param("restore", &Resize::restores_,
               "Whether they are scaled back, so that only detail is lost and landmarks still hold.")
        .or_default(false);
  }

  [[nodiscard]] Layout layout() const override {
    Layout moved = image_layout(Layout::varies, Layout::varies, in_.layout.shape[2]);
    moved.marks = {moved_mark};
    return restores_ ? in_.layout : moved;
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double scale, Random& /*random*/) const override {
    const Tensor result = scaled(photo, height_ > 0 ? scale * height_ / as_mat(photo).rows : scale);
    return restores_ ? resized(result, as_mat(photo).size()) : result;
  }

 private:
  int height_ = 0;
  bool restores_ = false;
};

const Registration<Resize> registration("resize");

}  // namespace
}  // namespace morphflow
