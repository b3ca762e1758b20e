#pragma once

#include <opencv2/core/mat.hpp>

namespace morphflow {

// Sets each pixel of `frame` to the colour that a grey or RGB picture has at the matching place. `border` is
// cv::BORDER_REPLICATE or cv::BORDER_REFLECT. This is cv::remap with cv::INTER_CUBIC, about twice as fast. Like that,
// it fuses multiplications and additions where the processor can, so one without AVX2 rounds a rare pixel the other
// way.
void sample_bicubic(const cv::Mat& picture, const cv::Mat2f& places, int border, const cv::Mat& frame);

}  // namespace morphflow
