#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Planes final : public MapNode {
 public:
  static void declare(Declaration<Planes>& node) {
    node.describe("An image's channels as planes, which is what a network takes.", "input: {type: planes, in: faces}");
    node.input("in", &Planes::in_, {kinds::image}, "Faces.");
    node.gives(kinds::planes);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    const Shape& image = in_.layout.shape;
    return channel_planes(image[2], image[0], image[1]);
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return planes_of(sample[in_]); }

 private:
  Input in_;
};

const Registration<Planes> registration("planes");

}  // namespace
}  // namespace morphflow
