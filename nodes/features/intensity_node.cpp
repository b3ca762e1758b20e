#include "engine/graph/declaration.hpp"
#include "nodes/features/cells.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Intensity final : public MapNode {
 public:
  static void declare(Declaration<Intensity>& node) {
    node.describe("Each pixel as a feature from 0 to 1, named as px_x90_y80.", "raw: {type: intensity, in: gray}");
    node.input("in", &Intensity::in_, {kinds::image}, "Grey faces.");
    node.gives(kinds::features);
    node.not_cached();
  }

  void check() const override { expect_grey_faces(in_); }

  [[nodiscard]] Layout layout() const override {
    const cv::Size face = size_of(in_.layout);
    std::vector<Entry> pixels;
    for (int y = 0; y < face.height; ++y) {
      for (int x = 0; x < face.width; ++x) {
        pixels.push_back({.name = fmt::format("px_x{}_y{}", x, y), .region = region_of({x, y, 1, 1}, face)});
      }
    }
    return Layout::features(std::move(pixels));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const cv::Mat face = as_mat(sample[in_]);
    Tensor features = Tensor::of<float>({face.total()});
    face.convertTo(cv::Mat(face.size(), CV_32F, features.bytes().data()), CV_32F, 1.0 / 255);
    return features;
  }

 private:
  Input in_;
};

const Registration<Intensity> registration("intensity");

}  // namespace
}  // namespace morphflow
