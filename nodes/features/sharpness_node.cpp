#include <opencv2/imgproc.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Sharpness final : public MapNode {
 public:
  static void declare(Declaration<Sharpness>& node) {
    node.describe("The variance of the Laplacian, which blending lowers.", "sharp: {type: sharpness, in: gray}");
    node.input("in", &Sharpness::in_, {kinds::image}, "Grey faces.");
    node.param("radius", &Sharpness::radius_, "Of the filter. 0 is the 4-neighbour one.").between(0, 7).or_default(0);
    node.gives(kinds::features);
    node.uses_library("OpenCV", CV_VERSION);
  }

  void check() const override { expect_grey_faces(in_); }
  [[nodiscard]] Layout layout() const override { return Layout::features({{"sharpness"}}); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    cv::Mat1f edges;
    cv::Laplacian(as_mat(sample[in_]), edges, CV_32F, 2 * radius_ + 1);
    const cv::Mat deviations = edges - cv::mean(edges);
    return Tensor::from(std::array{static_cast<float>(cv::mean(deviations.mul(deviations))[0])});
  }

 private:
  Input in_;
  int radius_ = 0;
};

const Registration<Sharpness> registration("sharpness");

}  // namespace
}  // namespace morphflow
