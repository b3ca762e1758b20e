#pragma once

#include <opencv2/core.hpp>

#include "engine/data/random.hpp"

// Binarized statistical image features (Kannala and Rahtu, 2012).
namespace morphflow {

inline constexpr int max_bsif_bits = 12;

// Filters, one a row, whose responses to the patches are as independent as can be. Each patch, a row, has its mean
// removed; the rest is whitened down to `count` dimensions and turned by symmetric FastICA. Throws RunError if the
// patches span fewer.
cv::Mat1f independent_filters(const cv::Mat1f& patches, int count, Random& random);

// Each pixel's code: bit i is set where filter i, a square, responds above zero. Borders wrap, as the authors' do.
cv::Mat1w bsif_codes(const cv::Mat1b& image, const cv::Mat1f& filters);

}  // namespace morphflow
