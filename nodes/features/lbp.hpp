#pragma once

#include <cstddef>
#include <span>

#include <opencv2/core/mat.hpp>

// Local binary patterns of 8 neighbours on a circle, interpolated bilinearly. A neighbour that equals the centre counts
// as 1, and borders reflect, so a flat image has one code.
namespace morphflow {

inline constexpr std::size_t uniform_bins = 59;

class LbpImage {
 public:
  // The most pixels that are coded at once. Lines are padded by as many.
  static constexpr int max_lanes = 16;

  LbpImage(const cv::Mat& gray, int max_radius);

  // Bit p stands for the neighbour at p x 45 degrees, anticlockwise from the right.
  [[nodiscard]] cv::Mat1b codes(int radius) const;

 private:
  cv::Size size_;
  int margin_;
  cv::Mat1f padded_;
};

// The bin of a code, numbered as scikit-image's `nri_uniform`: one for each code with at most two changes around the
// circle, and the last for all others.
std::size_t uniform_bin(unsigned code);

// The share of the codes that falls into each bin.
void uniform_histogram(const cv::Mat1b& codes, std::span<float> shares);

}  // namespace morphflow
