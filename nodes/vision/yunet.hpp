#pragma once

#include <optional>

#include "nodes/vision/yunet_network.hpp"

namespace morphflow {

class Yunet final : public FaceDetector {
 public:
  // The bytes of its ONNX file.
  explicit Yunet(std::string_view model) : network_(model) {}

 private:
  struct Face {
    cv::Rect2d box;
    Eyes eyes;
    // The size of the photo's pixels as the network saw them.
    double zoom;
  };

  [[nodiscard]] std::optional<Eyes> search(const cv::Mat& photo) const override;
  // Looks at `view`, which may reach past the photo, shrunk to `side` pixels.
  [[nodiscard]] std::optional<Face> largest_face(const cv::Mat& photo, cv::Rect view, int side) const;

  YunetNetwork network_;
};

}  // namespace morphflow
