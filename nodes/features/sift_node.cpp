#include "nodes/features/grid_descriptor.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

constexpr std::size_t sift_length = 128;
// OpenCV's descriptor is 4 bins across, each 1.5 times the size of the keypoint.
constexpr float span_per_size = 6;

class Sift final : public GridDescriptor {
 public:
  static void declare(Declaration<Sift>& node) {
    node.describe(
        "OpenCV's SIFT descriptor, upright, at the centre of each cell and two cells across: 128 features a cell.",
        "shape: {type: sift, in: gray, grid: [8, 8]}");
    declare_grid(node, 8);
    node.uses_library("OpenCV", CV_VERSION);
  }

  [[nodiscard]] Layout layout() const override { return Layout::features(entries("sift", sift_length)); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    std::vector<cv::KeyPoint> points;
    for (const cv::Rect2f cell : cells()) {
      points.emplace_back((cell.tl() + cell.br()) / 2, 2 * std::min(cell.width, cell.height) / span_per_size, 0);
    }
    const cv::Mat1f descriptors = vision().sift(as_mat(sample[in_]), std::move(points));
    return Tensor::from(std::span(descriptors[0], descriptors.total()));
  }
};

const Registration<Sift> registration("sift");

}  // namespace
}  // namespace morphflow
