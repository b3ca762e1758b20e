#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"

namespace morphflow {
namespace {

class Noise final : public Degradation {
 public:
  static void declare(Declaration<Noise>& node) {
    node.describe("Adds Gaussian noise to each channel of photos.",
                  "grainy: {type: noise, in: faces, sigma: 4, each_epoch: true}");
    declare_degradation(node, "sigma", "In grey levels.", {0, 255}, 5);
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double sigma, Random& random) const override {
    return with_noise(photo, sigma, random);
  }
};

const Registration<Noise> registration("noise");

}  // namespace
}  // namespace morphflow
