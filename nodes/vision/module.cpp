#include "nodes/vision/module.hpp"

#include <opencv2/features.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/xobjdetect.hpp>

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

std::vector<float> hog(const cv::Mat& grey, cv::Size cell, int orientations) {
  std::vector<float> features;
  cv::HOGDescriptor(grey.size(), cell, cell, cell, orientations).compute(grey, features);
  return features;
}

cv::Mat decode(std::string_view bytes) {
  cv::Mat picture;
  const cv::_InputArray file(reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size()));
  return cv::imdecode(file, cv::IMREAD_COLOR, &picture);
}

std::string encode(const char* extension, const cv::Mat& picture, const std::vector<int>& options) {
  std::vector<uchar> bytes;
  cv::imencode(extension, picture, bytes, options);
  return {std::from_range, bytes};
}

std::string png(const cv::Mat& picture) { return encode(".png", picture, {cv::IMWRITE_PNG_COMPRESSION, 6}); }
std::string jpeg(const cv::Mat& picture, int quality) {
  return encode(".jpg", picture, {cv::IMWRITE_JPEG_QUALITY, quality});
}

}  // namespace

const Vision* morphflow_vision() {
  static const Vision functions{
      .yunet = make<Yunet>, .mtcnn = make<Mtcnn>, .sift = sift, .hog = hog, .decode = decode, .png = png, .jpeg = jpeg};
  return &functions;
}

}  // namespace morphflow
