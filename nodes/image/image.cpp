#include "nodes/image/image.hpp"

#include <opencv2/core.hpp>

namespace morphflow {

Layout image_layout(std::size_t height, std::size_t width, std::size_t channels) {
  return {.element = Element::uint8, .shape = {height, width, channels}};
}

void expect_unmoved(const Input& photos, const std::string& key) {
  if (photos.layout.marks.contains(moved_mark)) {
    throw InputError("landmarks refer to the original photos, and these have been moved or scaled").at(key);
  }
}

void expect_one_size(const Input& rows, const std::string& port) {
  if (!rows.layout.is_fixed()) {
    throw InputError("these rows differ in size; put an `align` node first").at(port);
  }
}

void expect_grey_faces(const Input& images, const std::string& port) {
  if (images.layout.shape[2] != 1) {
    throw InputError("these images are in colour; put a `grayscale` node first").at(port);
  }
  expect_one_size(images, port);
}

cv::Mat as_mat(const Tensor& image) {
  const Shape& shape = image.shape();
  // cv::Mat has no read-only form.
  auto* pixels = const_cast<std::uint8_t*>(image.values<std::uint8_t>().data());
  return {static_cast<int>(shape[0]), static_cast<int>(shape[1]), CV_8UC(static_cast<int>(shape[2])), pixels};
}

Tensor blank_image(cv::Size size, int channels) {
  return Tensor::of<std::uint8_t>({static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width),
                                   static_cast<std::size_t>(channels)});
}

Tensor to_tensor(const cv::Mat& image) {
  Tensor tensor = blank_image(image.size(), image.channels());
  image.copyTo(as_mat(tensor));
  return tensor;
}

Tensor planes_of(const Tensor& picture) {
  const cv::Mat image = as_mat(picture);
  Tensor planes = Tensor::of<float>({picture.shape()[2], picture.shape()[0], picture.shape()[1]});
  for (int channel = 0; channel < image.channels(); ++channel) {
    cv::Mat plane;
    cv::extractChannel(image, plane, channel);
    plane.convertTo(cv::Mat(image.size(), CV_32F, &planes.values<float>()[channel * image.total()]), CV_32F);
  }
  return planes;
}

Layout channel_planes(std::size_t channels, std::size_t height, std::size_t width) {
  const Layout planes{.shape = {channels, height, width}};
  std::vector<Entry> names;
  names.reserve(channels);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    names.push_back({channels == 1 ? "grey" : std::string(1, "RGB"[channel])});
  }
  return planes.with_entries(std::move(names));
}

}  // namespace morphflow
