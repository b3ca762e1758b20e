#pragma once

#include <algorithm>
#include <optional>

#include <opencv2/core/mat.hpp>

#include "engine/data/errors.hpp"
#include "nodes/face/landmarks.hpp"

namespace morphflow {

// A network that finds faces. It is thread-safe.
class FaceDetector {
 public:
  virtual ~FaceDetector() = default;

  // The eyes of the largest face in a grey or RGB photo. Throws BadRow if there is none.
  [[nodiscard]] Eyes find_eyes(const cv::Mat& photo) const {
    if (std::min(photo.cols, photo.rows) < least_side) {
      throw BadRow("{} x {} pixels is too small to hold a face", photo.cols, photo.rows);
    }
    if (const std::optional<Eyes> eyes = search(photo)) {
      return *eyes;
    }
    throw BadRow("no face was found");
  }

 private:
  static constexpr int least_side = 32;

  [[nodiscard]] virtual std::optional<Eyes> search(const cv::Mat& photo) const = 0;
};

inline cv::Rect square_around(cv::Rect2d box, double growth = 1) {
  const double side = growth * std::max(box.width, box.height);
  return cv::Rect2d(box.x + (box.width - side) / 2, box.y + (box.height - side) / 2, side, side);
}

}  // namespace morphflow
