#pragma once

#include <memory>
#include <vector>

#include "nodes/face/face_detector.hpp"

namespace Ort {  // NOLINT(readability-identifier-naming)
struct Session;
}

namespace morphflow {

// It finds what cv::FaceDetectorYN finds, but runs the network with ONNX Runtime, in under half the time.
class YunetNetwork {
 public:
  struct Face {
    cv::Rect2d box;
    Eyes eyes;
  };

  // The bytes of its ONNX file.
  explicit YunetNetwork(std::string_view model);

  // In an RGB picture of any size. It is thread-safe.
  [[nodiscard]] std::vector<Face> faces_in(const cv::Mat& picture) const;

 private:
  std::shared_ptr<Ort::Session> session_;
};

}  // namespace morphflow
