#pragma once

#include <cstddef>

#include <opencv2/core/mat.hpp>

#include "engine/data/random.hpp"
#include "engine/data/tensor.hpp"

// What documents do to photos. Each gives an image with the channels of the one that it takes.
namespace morphflow {

// Encoded and decoded again, at that quality or at the highest below it that fits `max_bytes`, unless that is 0. Both
// throw BadRow if nothing fits.
Tensor through_jpeg(const Tensor& image, int quality, std::size_t max_bytes);
Tensor through_jpeg2000(const Tensor& image, double psnr, std::size_t max_bytes);

// Scaled, through JPEG, and brought back to its size by a warp that is a little off, as that of `align` is.
Tensor resaved(const Tensor& image, double scale, int quality, Random& random);

cv::Mat normal_noise(cv::Size size, int channels, double sigma, Random& random);

Tensor blurred(const Tensor& image, double sigma);
// Gaussian, and independent in each channel.
Tensor with_noise(const Tensor& image, double sigma, Random& random);

// A printer's dot gain, narrower range and halftone screen, the paper's grain, and a scanner's blur and noise. A
// `strength` of 0 changes nothing. It is a model, and is not calibrated to any device.
Tensor printed_and_scanned(const Tensor& image, double strength, Random& random);

}  // namespace morphflow
