#include <opencv2/imgproc.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Grayscale final : public MapNode {
 public:
  static void declare(Declaration<Grayscale>& node) {
    node.describe("Luma by ITU-R BT.601: 0.299 R + 0.587 G + 0.114 B.", "gray: {type: grayscale, in: faces}");
    node.input("in", &Grayscale::in_, {kinds::image}, "Photos or faces.");
    node.uses_library("OpenCV", CV_VERSION);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override { return image_layout(in_.layout.shape[0], in_.layout.shape[1], 1); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const cv::Mat image = as_mat(sample[in_]);
    if (image.channels() == 1) {
      return sample[in_];
    }
    Tensor gray = blank_image(image.size(), 1);
    cv::cvtColor(image, as_mat(gray), cv::COLOR_RGB2GRAY);
    return gray;
  }

 private:
  Input in_;
};

const Registration<Grayscale> registration("grayscale");

}  // namespace
}  // namespace morphflow
