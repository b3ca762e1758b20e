#include "nodes/degrade/camera.hpp"
#include "nodes/degrade/degradation.hpp"

namespace morphflow {
namespace {

class Camera final : public Degradation {
 public:
  static void declare(Declaration<Camera>& node) {
    node.describe(
        "Gives each photo the tones, sharpness and noise of a random other camera, which now and then is a grey one.",
        "varied: {type: camera, in: examples, share: 0.5}");
    declare_degradation(node, "strength", "0 changes nothing.", {0, 1.1}, 1);
  }

  void check() const override {
    Degradation::check();
    if (in_.layout.shape[2] != 3) {
      throw InputError("these images are grey; put it before `grayscale`").at("in");
    }
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double strength, Random& random) const override {
    return as_other_camera(photo, strength, random);
  }
};

const Registration<Camera> registration("camera");

}  // namespace
}  // namespace morphflow
