#include <dlib/image_keypoint/surf.h>
#include <opencv2/core.hpp>

#include "nodes/face/shape_predictor.hpp"
#include "nodes/features/grid_descriptor.hpp"

namespace morphflow {
namespace {

constexpr int surf_length = 64;
// In units of the scale: what the descriptor spans, and the room that dlib wants on each side of its centre.
constexpr double span_per_scale = 20;
constexpr int room_per_scale = 17;

class Surf final : public GridDescriptor {
 public:
  static void declare(Declaration<Surf>& node) {
    node.describe(
        "dlib's SURF descriptor, upright, at the centre of each cell and two cells across: 64 features a cell.",
        "shape: {type: surf, in: gray, grid: [8, 8]}");
    declare_grid(node, 8);
    node.uses_library("dlib", ShapePredictor::version());
  }

  [[nodiscard]] Layout layout() const override { return Layout::features(entries("surf", surf_length)); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const std::vector<cv::Rect> boxes = cells();
    const double scale = std::max(2 * std::min(boxes[0].width, boxes[0].height) / span_per_scale, 1.0);
    const int margin = room_per_scale * static_cast<int>(std::ceil(scale));
    cv::Mat1b padded;
    cv::copyMakeBorder(as_mat(sample[in_]), padded, margin, margin, margin, margin, cv::BORDER_REFLECT);
    dlib::integral_image_generic<std::int64_t> sums;
    sums.load(dlib::matrix<uchar>(dlib::mat(padded[0], padded.rows, padded.cols)));

    Tensor features = Tensor::of<float>({boxes.size() * surf_length});
    auto next = features.values<float>().begin();
    for (const cv::Rect& cell : boxes) {
      const dlib::point centre(margin + cell.x + cell.width / 2, margin + cell.y + cell.height / 2);
      dlib::matrix<double, surf_length, 1> descriptor;
      dlib::compute_surf_descriptor(sums, centre, scale, 0, descriptor);
      next = std::ranges::transform(descriptor, next, [](double value) { return static_cast<float>(value); }).out;
    }
    return features;
  }
};

const Registration<Surf> registration("surf");

}  // namespace
}  // namespace morphflow
