#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/kinds.hpp"
#include "nodes/patches/network.hpp"

namespace morphflow {
namespace {

class PatchNetwork final : public FitNode, public PatchRegimen {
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

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    if (!in_.layout.is_fixed()) {
      throw InputError("these planes differ in size; put an `align` node first").at("in");
    }
    if (const char* missing = missing_class(*in_.rows)) {
      throw InputError("there are no {} to train on", missing).at(std::string(rows_port));
    }
  }

  // The table as it is read, and by patch.
  [[nodiscard]] Needs needs() const override {
    return {.bytes = 2 * in_.rows->size() * element_count(in_.layout.shape) * sizeof(float)};
  }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    auto [rows, faces] = reader.read(in_);
    if (const char* missing = missing_class(rows)) {
      throw RunError("all the {} that it was to be trained on have failed", missing);
    }
    std::vector<std::uint8_t> labels;
    std::ranges::transform(rows, std::back_inserter(labels), [](const RowPtr& row) { return is_morph(*row); });
    return fit_patch_network(std::move(faces), labels, *this, [&](std::size_t done, double loss) {
      if (!std::isfinite(loss)) {
        throw RunError("the loss became NaN in epoch {}; are all of its inputs finite?", done);
      }
      reader.check_interrupt();
    });
  }

 private:
  Input in_;
};

const Registration<PatchNetwork> registration("patch_network");

}  // namespace
}  // namespace morphflow
