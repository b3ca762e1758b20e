#pragma once

#include <span>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "engine/data/layout.hpp"

namespace morphflow {

// Reads a picture back from HOG features. For each cell, a ridge regression learns the contrast around it from the
// features of that cell and its neighbours, and the overlapping patches are then blended.
class InverseHog {
 public:
  // `features` is rows x entries, and `faces` is rows x height x width x 1.
  InverseHog(const std::vector<Entry>& entries, const Tensor& features, const Tensor& faces);

  [[nodiscard]] cv::Mat1b picture_of(std::span<const float> features) const;

 private:
  struct Cell {
    cv::Rect patch{};
    std::vector<std::size_t> inputs{};
    // (Inputs, and a constant) x pixels.
    cv::Mat1f weights{};

    [[nodiscard]] cv::Mat1f inputs_from(std::span<const float> features) const;
  };

  cv::Size size_;
  std::vector<Cell> cells_;
};

}  // namespace morphflow
