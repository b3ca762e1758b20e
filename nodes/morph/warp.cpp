#include "nodes/morph/warp.hpp"

#include <map>

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "engine/data/errors.hpp"
#include "nodes/image/bicubic.hpp"
#include "nodes/image/resample.hpp"
#include "nodes/morph/spline.hpp"

namespace morphflow {
namespace {

// From the top, as a share of the height.
constexpr double eye_row = 0.44;
// Fixed points outside the frame, along each of its sides.
constexpr int anchors_per_side = 3;

using Triangle = std::array<std::size_t, 3>;

Landmarks anchors_around(cv::Size size) {
  const cv::Rect2d ring(-2, -2, size.width + 3, size.height + 3);
  Landmarks anchors;
  for (int i = 0; i < anchors_per_side; ++i) {
    const double along = static_cast<double>(i) / anchors_per_side;
    anchors.emplace_back(ring.x + along * ring.width, ring.y);
    anchors.emplace_back(ring.br().x, ring.y + along * ring.height);
    anchors.emplace_back(ring.br().x - along * ring.width, ring.br().y);
    anchors.emplace_back(ring.x, ring.br().y - along * ring.height);
  }
  return anchors;
}

// Delaunay triangles. A point that is far outside the frame, or on top of another, is left out.
std::vector<Triangle> triangulate(const Landmarks& points, cv::Size size) {
  const cv::Rect bounds(-size.width, -size.height, 3 * size.width, 3 * size.height);
  cv::Subdiv2D mesh(bounds);
  std::map<std::pair<float, float>, std::size_t> index_at;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const cv::Point2f point = points[i];
    if (cv::Rect2f(bounds).contains(point)) {
      const cv::Point2f vertex = mesh.getVertex(mesh.insert(point));
      index_at.try_emplace({vertex.x, vertex.y}, i);
    }
  }
  std::vector<cv::Vec6f> corners;
  mesh.getTriangleList(corners);
  std::vector<Triangle> triangles;
  triangles.reserve(corners.size());
  for (const cv::Vec6f& at : corners) {
    triangles.push_back({index_at.at({at[0], at[1]}), index_at.at({at[2], at[3]}), index_at.at({at[4], at[5]})});
  }
  return triangles;
}

// Sets, for each pixel in a triangle of `from`, the matching place in the same triangle of `to`.
void map_triangle(const Triangle& triangle, const Landmarks& from, const Landmarks& to, cv::Mat2f& map) {
  cv::Matx33d corners;
  cv::Matx23d targets;
  std::vector<cv::Point2f> outline;
  for (int i = 0; i < 3; ++i) {
    const std::size_t point = triangle.at(i);
    corners(0, i) = from[point].x;
    corners(1, i) = from[point].y;
    corners(2, i) = 1;
    targets(0, i) = to[point].x;
    targets(1, i) = to[point].y;
    outline.emplace_back(from[point]);
  }
  bool has_area = false;
  const cv::Matx33d barycentric = corners.inv(cv::DECOMP_LU, &has_area);
  const cv::Matx23d affine = targets * barycentric;
  const cv::Rect box = has_area ? cv::boundingRect(outline) & cv::Rect({}, map.size()) : cv::Rect();
  for (int y = box.y; y < box.br().y; ++y) {
    // Each barycentric coordinate must not be negative, which bounds x on one side.
    double left = box.x;
    double right = box.br().x - 1;
    for (int i = 0; i < 3; ++i) {
      const double slope = barycentric(i, 0);
      const double at_zero = barycentric(i, 1) * y + barycentric(i, 2) + 1e-9;
      left = slope > 0 ? std::max(left, -at_zero / slope) : left;
      right = slope < 0 ? std::min(right, -at_zero / slope) : right;
      right = slope == 0 && at_zero < 0 ? -1 : right;
    }
    for (int x = left <= right ? cvCeil(left) : box.br().x; x <= right; ++x) {
      map(y, x) = cv::Point2f(apply(affine, cv::Point(x, y)));
    }
  }
}

cv::Mat2f triangle_map(const Landmarks& from, const Landmarks& to, cv::Size size) {
  cv::Mat2f map(size, cv::Vec2f());
  for (const Triangle& triangle : triangulate(from, size)) {
    map_triangle(triangle, from, to, map);
  }
  return map;
}

}  // namespace

Eyes Frame::eyes() const {
  const cv::Point2d middle((size.width - 1) / 2.0, eye_row * size.height);
  return {middle - cv::Point2d(eye_distance / 2, 0), middle + cv::Point2d(eye_distance / 2, 0)};
}

Landmarks Frame::mean_shape(const std::vector<Landmarks>& faces) const {
  Landmarks mean(faces.front().size());
  for (const Landmarks& face : faces) {
    const cv::Matx23d to_frame = similarity(eyes_of(face), eyes());
    for (std::size_t i = 0; i < mean.size(); ++i) {
      mean[i] += apply(to_frame, face.at(i)) / static_cast<double>(faces.size());
    }
  }
  return mean;
}

cv::Mat warp_to_shape(const cv::Mat& photo, const Landmarks& landmarks, const Landmarks& shape, const Frame& frame,
                      Warp warp) {
  const cv::Rect2d whole({}, cv::Size2d(photo.size()));
  if (!std::ranges::all_of(eyes_of(landmarks), [&](cv::Point2d eye) { return whole.contains(eye); })) {
    throw BadRow("its landmarks put an eye outside the photo");
  }
  const cv::Matx23d to_photo = similarity(frame.eyes(), eyes_of(landmarks));
  const Prefiltered source = prefilter(photo, source_region(to_photo, frame.size), zoom_of(to_photo));
  Landmarks in_frame = shape;
  Landmarks in_source = landmarks;
  for (const cv::Point2d& anchor : anchors_around(frame.size)) {
    in_frame.push_back(anchor);
    in_source.push_back(apply(to_photo, anchor));
  }
  std::ranges::for_each(in_source, [&](cv::Point2d& point) { point = source.locate(point); });
  const cv::Mat2f map = (warp == Warp::spline ? spline_map : triangle_map)(in_frame, in_source, frame.size);
  cv::Mat warped(frame.size, photo.type());
  sample_bicubic(source.pixels, map, cv::BORDER_REPLICATE, warped);
  return warped;
}

cv::Mat fit_into(const cv::Mat& photo, const Frame& frame) {
  const double step = std::max(1.0 * photo.cols / frame.size.width, 1.0 * photo.rows / frame.size.height);
  const cv::Matx23d to_photo(step, 0, (photo.cols - 1 - step * (frame.size.width - 1)) / 2,  //
                             0, step, (photo.rows - 1 - step * (frame.size.height - 1)) / 2);
  cv::Mat fitted(frame.size, photo.type());
  warp_similar(photo, to_photo, cv::BORDER_REPLICATE, fitted);
  return fitted;
}

}  // namespace morphflow
