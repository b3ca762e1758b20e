#pragma once

#include <optional>
#include <vector>

#include <opencv2/objdetect/face.hpp>
#include <tbb/concurrent_queue.h>

#include "nodes/face/face_detector.hpp"

namespace morphflow {

class Yunet final : public FaceDetector {
 public:
  // The bytes of its ONNX file.
  explicit Yunet(std::string_view model) : model_(model.begin(), model.end()) {}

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

  std::vector<uchar> model_;
  // A network serves one thread at a time, so there are as many as have been needed at once.
  mutable tbb::concurrent_queue<cv::Ptr<cv::FaceDetectorYN>> idle_;
};

}  // namespace morphflow
