#include "nodes/vision/module.hpp"

#include <opencv2/features.hpp>

#include "nodes/vision/mtcnn.hpp"
#include "nodes/vision/yunet.hpp"

namespace morphflow {
namespace {

template <class Detector, class... Arguments>
std::unique_ptr<FaceDetector> make(Arguments... arguments) {
  return std::make_unique<Detector>(std::move(arguments)...);
}

cv::Mat1f sift(const cv::Mat& grey, std::vector<cv::KeyPoint> points) {
  cv::Mat1f descriptors;
  // With one layer to the octave, it blurs the face four times and not six. Only the first is read.
  cv::SIFT::create(0, 1)->compute(grey, points, descriptors);
  return descriptors;
}

}  // namespace

const Vision* morphflow_vision() {
  static const Vision functions{.yunet = make<Yunet>, .mtcnn = make<Mtcnn>, .sift = sift};
  return &functions;
}

}  // namespace morphflow
