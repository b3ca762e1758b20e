#include "nodes/vision/yunet.hpp"

#include <opencv2/imgproc.hpp>

namespace morphflow {
namespace {

// A portrait's face is found at the first of these sizes, and one in a wider scene at the second.
constexpr int portrait_side = 224;
constexpr int scene_side = 640;
// A face that the network saw smaller than this is looked at again from closer, for the sake of its eyes.
constexpr double min_seen_width = 40;

}  // namespace

std::optional<Eyes> Yunet::search(const cv::Mat& photo) const {
  const cv::Rect whole({}, photo.size());
  std::optional<Face> face = largest_face(photo, whole, portrait_side);
  if (!face) {
    // A face that fills the frame, or is cut by it, needs room around it.
    face = largest_face(photo, square_around(whole, 1.6), portrait_side);
  }
  if (!face) {
    face = largest_face(photo, whole, scene_side);
  }
  if (!face) {
    return std::nullopt;
  }
  if (face->box.width * face->zoom < min_seen_width) {
    const auto closer = largest_face(photo, square_around(face->box, 2.5), portrait_side);
    if (closer && closer->box.contains((face->eyes[0] + face->eyes[1]) / 2)) {
      return closer->eyes;
    }
  }
  return face->eyes;
}

std::optional<Yunet::Face> Yunet::largest_face(const cv::Mat& photo, cv::Rect view, int side) const {
  const double zoom = static_cast<double>(side) / std::max(view.width, view.height);
  const cv::Rect seen = view & cv::Rect({}, photo.size());
  if (std::min(seen.width, seen.height) * zoom < 1) {
    return std::nullopt;
  }
  cv::Mat small;
  cv::resize(photo(seen), small, {}, zoom, zoom, cv::INTER_LINEAR);
  if (photo.channels() == 1) {
    cv::cvtColor(small, small, cv::COLOR_GRAY2RGB);
  }
  const auto border = [&](int pixels) { return static_cast<int>(pixels * zoom); };
  const cv::Point corner(border(seen.x - view.x), border(seen.y - view.y));
  cv::copyMakeBorder(small, small, corner.y, border(view.br().y - seen.br().y), corner.x,
                     border(view.br().x - seen.br().x), cv::BORDER_CONSTANT);

  const std::vector<YunetNetwork::Face> found = network_.faces_in(small);
  if (found.empty()) {
    return std::nullopt;
  }
  const auto [box, eyes] = std::ranges::max(found, {}, [](const YunetNetwork::Face& face) { return face.box.area(); });
  // Pixel centres lie half a pixel inside a resized frame.
  const auto in_photo = [&](cv::Point2d point) {
    const cv::Point2d half(0.5, 0.5);
    return (point - cv::Point2d(corner) + half) / zoom - half + cv::Point2d(seen.tl());
  };
  return Face{
      .box = {in_photo(box.tl()), box.size() / zoom}, .eyes = {in_photo(eyes[0]), in_photo(eyes[1])}, .zoom = zoom};
}

}  // namespace morphflow
