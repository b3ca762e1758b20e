#pragma once

#include <memory>
#include <string>
#include <vector>

#include <tbb/concurrent_queue.h>

#include "nodes/face/face_detector.hpp"

namespace morphflow {

// The cascade of Zhang, Zhang, Li and Qiao (2016): one network proposes windows at every scale, a second thins them
// out, and a third places the landmarks.
class Mtcnn final : public FaceDetector {
 public:
  // What the first network sees, in pixels.
  static constexpr int window = 12;

  // `files` are the bytes of det1.caffemodel, det2.caffemodel and det3.caffemodel. With a `smallest_face` of 0 it
  // looks for a portrait's face first, and then for smaller ones.
  Mtcnn(std::vector<std::string> files, int smallest_face) : files_(std::move(files)), smallest_face_(smallest_face) {}

 private:
  class Cascade;

  [[nodiscard]] std::optional<Eyes> search(const cv::Mat& photo) const override;

  std::vector<std::string> files_;
  int smallest_face_;
  // A network serves one thread at a time, so there are as many as have been needed at once.
  mutable tbb::concurrent_queue<std::shared_ptr<Cascade>> idle_;
};

}  // namespace morphflow
