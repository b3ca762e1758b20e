#pragma once

#include <string>
#include <string_view>

#include <opencv2/core/mat.hpp>

#include "engine/graph/node.hpp"

// Image tensors, and OpenCV's view of them.
namespace morphflow {

// The mark of a column whose pixels are no longer where its rows' landmarks say.
inline const std::string moved_mark = "moved";

Layout image_layout(std::size_t height, std::size_t width, std::size_t channels);

// Each throws InputError, at that port or parameter, unless the input is as its name says. Faces are of one size.
void expect_unmoved(const Input& photos, const std::string& key);
void expect_one_size(const Input& rows, const std::string& port = "in");
void expect_grey_faces(const Input& images, const std::string& port = "in");

// Shares the tensor's pixels, so the tensor must outlive it.
cv::Mat as_mat(const Tensor& image);

// An image whose pixels are still to be written, as through as_mat().
Tensor blank_image(cv::Size size, int channels);

Tensor to_tensor(const cv::Mat& image);

// An image's channels as a tensor of the kind `planes`.
Tensor planes_of(const Tensor& picture);
// Planes that are named grey, or R, G and B.
Layout channel_planes(std::size_t channels, std::size_t height, std::size_t width);

}  // namespace morphflow
