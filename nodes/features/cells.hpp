#pragma once

#include <opencv2/core/types.hpp>

#include "engine/data/layout.hpp"

namespace morphflow {

// The place of some pixels in a face of that size.
inline Region region_of(const cv::Rect& pixels, cv::Size face) {
  const cv::Rect2f box = pixels;
  const cv::Size2f whole = face;
  return {.left = box.x / whole.width,
          .top = box.y / whole.height,
          .width = box.width / whole.width,
          .height = box.height / whole.height};
}

inline cv::Size size_of(const Layout& images) {
  return {static_cast<int>(images.shape[1]), static_cast<int>(images.shape[0])};
}

}  // namespace morphflow
