#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"
#include "nodes/patches/network.hpp"

namespace morphflow {
namespace {

class PatchEvidence final : public MapNode {
 public:
  static void declare(Declaration<PatchEvidence>& node) {
    node.describe("For each patch, the log of the odds that it is morphed. It is what a heat map shows.",
                  "evidence: {type: patch_evidence, in: texture, model: network}");
    node.input("in", &PatchEvidence::in_, {kinds::planes}, "What the network was trained on.");
    node.input("model", &PatchEvidence::network_, {kinds::patch_model}, "From `patch_network`.");
    node.gives(kinds::evidence);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    const Layout& trained_on = network_.layout;
    if (in_.layout.shape != trained_on.shape || in_.layout.names_digest() != trained_on.names_digest()) {
      throw InputError("the network was trained on other planes, of {}", trained_on.shape_text()).at("in");
    }
    return {.shape = {1, trained_on.shape[1], trained_on.shape[2]}};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return patch_evidence(*network_.value, sample[in_]); }

 private:
  Input in_;
  Input network_;
};

const Registration<PatchEvidence> registration("patch_evidence");

}  // namespace
}  // namespace morphflow
