#pragma once

#include <algorithm>
#include <vector>

#include <opencv2/core/types.hpp>

#include "engine/data/layout.hpp"

// The places of features on a face.
namespace morphflow {

inline cv::Size size_of(const Layout& images) {
  return {static_cast<int>(images.shape[1]), static_cast<int>(images.shape[0])};
}

inline Region region_of(const cv::Rect& pixels, cv::Size face) {
  const cv::Rect2f box = pixels;
  const cv::Size2f whole = face;
  return {.left = box.x / whole.width,
          .top = box.y / whole.height,
          .width = box.width / whole.width,
          .height = box.height / whole.height};
}

inline cv::Rect pixels_of(const Region& region, cv::Size face) {
  const cv::Size2f whole = face;
  const cv::Rect2f box(region.left * whole.width, region.top * whole.height, region.width * whole.width,
                       region.height * whole.height);
  return cv::Rect(cv::Point(box.tl()), cv::Point(box.br())) & cv::Rect({}, face);
}

// How many orientations each cell has, if these are the features of a `hog` node; else 0.
inline std::size_t orientations_of(const std::vector<Entry>& features) {
  if (!std::ranges::all_of(features,
                           [](const Entry& entry) { return entry.name.starts_with("hog_") && entry.region; })) {
    return 0;
  }
  return std::ranges::count_if(features, [](const Entry& entry) { return entry.name.starts_with("hog_x0_y0_"); });
}

}  // namespace morphflow
