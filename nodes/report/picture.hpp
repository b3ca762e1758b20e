#pragma once

#include <string>
#include <utility>
#include <vector>

#include <opencv2/core/mat.hpp>

namespace morphflow {

// A drawing made of pixels.
struct Picture {
  std::string title{};
  std::string caveat{};
  cv::Mat3b pixels{};
  // RGB colours and what they mean.
  std::vector<std::pair<cv::Vec3b, std::string>> legend{};

  [[nodiscard]] std::string svg() const;
};

}  // namespace morphflow
