#include "nodes/image/image.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/patches/network.hpp"

namespace morphflow {
namespace {

class PatchNetwork final : public SupervisedFit, public PatchRegimen {
 public:
  static void declare(Declaration<PatchNetwork>& node) {
    node.describe(
        "Trains a perceptron to judge single patches. A face's label is held only against the mean of a few of its "
        "patches, so a patch that shows nothing may say nothing. Both classes weigh the same.",
        "network: {type: patch_network, in: texture, rows: split.train}");
    node.input("in", &PatchNetwork::in_, {kinds::planes}, "From `patch_statistics`. Live photos are left out.");
    node.param("hidden", &PatchRegimen::hidden, "The units of each hidden layer.")
        .between(2, 4096)
        .or_default(Integers{128, 64});
    node.param("epochs", &PatchRegimen::epochs, "In each, it draws as many faces as there are.")
        .between(1, 1e6)
        .or_default(80);
    node.param("bag", &PatchRegimen::bag, "The patches of a face that are drawn.").between(1, 1024).or_default(8);
    node.param("seed", &PatchRegimen::seed, "Decides the first weights and the draws.").or_default(1);
    node.reads("label");
    node.gives(kinds::patch_model);
  }

  void check() const override {
    expect_one_size(in_);
    SupervisedFit::check();
  }

  [[nodiscard]] Value fit(Reader& reader) const override {
    auto [rows, faces, labels] = read_labelled(reader);
    return fit_patch_network(std::move(faces), labels, *this, [&](std::size_t done, double loss) {
      if (!std::isfinite(loss)) {
        throw RunError("the loss became NaN in epoch {}; are all of its inputs finite?", done);
      }
      reader.check_interrupt();
    });
  }
};

const Registration<PatchNetwork> registration("patch_network");

}  // namespace
}  // namespace morphflow
