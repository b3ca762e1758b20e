#pragma once

#include <string>
#include <utility>
#include <vector>

#include <opencv2/core/mat.hpp>

namespace morphflow {

// A figure made of pixels. An output publishes one to have it in the report.
struct Picture {
  // Pictures with the same heading make one section, under the first one's caption.
  std::string heading{};
  std::string caption{};
  // The report adds the coordinates of the output.
  std::string title{};
  std::string caveat{};
  cv::Mat3b pixels{};
  // RGB colours and what they mean.
  std::vector<std::pair<cv::Vec3b, std::string>> legend{};

  [[nodiscard]] std::string svg() const;
};

}  // namespace morphflow
