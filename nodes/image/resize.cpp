#include "nodes/image/resize.hpp"

#include <opencv2/imgproc.hpp>

#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"

namespace morphflow {

Tensor resized(const Tensor& image, cv::Size size) {
  check_photo_size(size.width, size.height);
  const cv::Mat pixels = as_mat(image);
  Tensor result = blank_image(size, pixels.channels());
  cv::resize(pixels, as_mat(result), size, 0, 0, size.height < pixels.rows ? cv::INTER_AREA : cv::INTER_CUBIC);
  return result;
}

Tensor scaled(const Tensor& image, double scale) {
  const auto length = [&](std::size_t pixels) { return std::max(1, cvRound(scale * static_cast<double>(pixels))); };
  return resized(image, {length(image.shape()[1]), length(image.shape()[0])});
}

}  // namespace morphflow
