#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"

namespace morphflow {
namespace {

class Blur final : public Degradation {
 public:
  static void declare(Declaration<Blur>& node) {
    node.describe("Blurs photos with a Gaussian.",
                  "soft: {type: blur, in: corpus, sigma: 0.5, up_to: 2, share: 0.5, only: split.train}");
    declare_degradation(node, "sigma", "In pixels.", {0, 100}, 1);
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double sigma, Random& /*random*/) const override {
    return blurred(photo, sigma);
  }
};

const Registration<Blur> registration("blur");

}  // namespace
}  // namespace morphflow
