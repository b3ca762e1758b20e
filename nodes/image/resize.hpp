#pragma once

#include <opencv2/core/types.hpp>

#include "engine/data/tensor.hpp"

namespace morphflow {

// By averaging over areas where it shrinks, and bicubically where it grows.
Tensor resized(const Tensor& image, cv::Size size);
Tensor scaled(const Tensor& image, double scale);

}  // namespace morphflow
