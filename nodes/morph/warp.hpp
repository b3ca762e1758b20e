#pragma once

#include <opencv2/core/mat.hpp>

#include "nodes/face/landmarks.hpp"

namespace morphflow {

// The picture that every photo of a made corpus is brought into, with the eyes level and at fixed places. Neither a
// face's size nor its position can then tell a morph from a bona fide photo.
struct Frame {
  cv::Size size;
  double eye_distance = 0;

  [[nodiscard]] Eyes eyes() const;
  // The mean shape of these faces in the frame.
  [[nodiscard]] Landmarks mean_shape(const std::vector<Landmarks>& faces) const;
};

enum class Warp : std::uint8_t { triangles, spline };

// Brings a photo into the frame with its landmarks moved to `shape`. A bona fide photo takes the
// same path with its own shape, so it is filtered and interpolated exactly as a morph's contributors are.
cv::Mat warp_to_shape(const cv::Mat& photo, const Landmarks& landmarks, const Landmarks& shape, const Frame& frame,
                      Warp warp = Warp::triangles);

// Scales the whole of a photo that has no landmarks into the frame, with the same filter and interpolation.
cv::Mat fit_into(const cv::Mat& photo, const Frame& frame);

}  // namespace morphflow
