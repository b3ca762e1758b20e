#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"

namespace morphflow {
namespace {

class PrintScan final : public Degradation {
 public:
  static void declare(Declaration<PrintScan>& node) {
    node.describe(
        "Models printing and scanning: dot gain, a narrower range, halftone screens, the paper's grain, and the "
        "scanner's blur and noise. It is not calibrated to any device.",
        "scanned: {type: print_scan, in: corpus, only: split.test}");
    declare_degradation(node, "strength", "0 changes nothing, and 1 suits a photo of about 600 dpi.", {0, 4}, 1);
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double strength, Random& random) const override {
    return printed_and_scanned(photo, strength, random);
  }
};

const Registration<PrintScan> registration("print_scan");

}  // namespace
}  // namespace morphflow
