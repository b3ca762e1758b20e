#pragma once

#include "engine/data/random.hpp"
#include "engine/data/tensor.hpp"

namespace morphflow {

// An RGB image as a random other camera might have given it: with another exposure, contrast, white balance and
// saturation, its brightness and its colour each sharpened or smoothed, and perhaps denoised or noisy. A `strength` of
// 0 changes nothing. It is a model, and is not calibrated to any device.
Tensor as_other_camera(const Tensor& image, double strength, Random& random);

}  // namespace morphflow
