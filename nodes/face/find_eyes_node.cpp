#include "nodes/face/eye_finder.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class FindEyes final : public EyeFinder {
 public:
  static void declare(Declaration<FindEyes>& node) {
    node.describe("Finds a face's eyes once, for several `align` nodes.",
                  "eyes: {type: find_eyes, in: corpus, detector: yunet}");
    node.input("in", &FindEyes::in_, {kinds::image}, "Photos.");
    declare_detector(node);
    node.gives(kinds::eyes);
  }

  [[nodiscard]] Layout layout() const override { return {.shape = {2, 2}}; }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return find_eyes(sample); }
};

const Registration<FindEyes> registration("find_eyes");

}  // namespace
}  // namespace morphflow
