#pragma once

#include <opencv2/core/mat.hpp>

namespace morphflow {

// The part of a picture that a warp will read, with the detail removed that the warp would alias.
struct Prefiltered {
  cv::Mat pixels;
  // From the coordinates of the picture to those of `pixels`.
  double scale = 1;
  cv::Point2d offset{};

  [[nodiscard]] cv::Point2d locate(cv::Point2d point) const { return point * scale + offset; }
};

// For a warp that reads `region` and changes lengths by `zoom`. The blur varies smoothly with the zoom, so a face's
// size in its photo leaves no step in its sharpness. Throws BadRow if the region lies outside the picture.
Prefiltered prefilter(const cv::Mat& picture, cv::Rect2d region, double zoom);

// The bounds of what `to_source` maps a frame of that size onto.
cv::Rect2d source_region(const cv::Matx23d& to_source, cv::Size size);

// Fills `frame` by bicubic interpolation. `to_source` is a similarity from its pixels to those of the picture.
void warp_similar(const cv::Mat& picture, const cv::Matx23d& to_source, int border, const cv::Mat& frame);

// The rotation, scaling and shift that takes two points to two others.
cv::Matx23d similarity(const std::array<cv::Point2d, 2>& from, const std::array<cv::Point2d, 2>& to);

inline cv::Point2d apply(const cv::Matx23d& transform, cv::Point2d point) {
  return cv::Point2d(transform * cv::Vec3d(point.x, point.y, 1));
}

// How much a warp with this transform enlarges the picture.
inline double zoom_of(const cv::Matx23d& to_source) { return 1 / std::hypot(to_source(0, 0), to_source(1, 0)); }

}  // namespace morphflow
