#pragma once

#include <opencv2/core/mat.hpp>

#include "nodes/face/landmarks.hpp"

namespace morphflow {

// For each pixel of a frame, where the thin-plate spline (Bookstein, 1989) that takes `from` to `to` takes it.
cv::Mat2f spline_map(const Landmarks& from, const Landmarks& to, cv::Size size);

}  // namespace morphflow
