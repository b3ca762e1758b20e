#pragma once

#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "engine/data/tensor.hpp"

namespace morphflow {

// Pictures in a grid, each over its caption.
class ContactSheet {
 public:
  // Grey or RGB.
  void add(const cv::Mat& image, std::string caption);
  // Each plane is stretched from its lowest value to its highest.
  void add_planes(const Tensor& planes, const std::vector<std::string>& names, const std::string& caption);

  [[nodiscard]] std::size_t size() const { return tiles_.size(); }
  [[nodiscard]] std::string png() const;

 private:
  struct Tile {
    cv::Mat3b pixels;
    std::string caption;
  };

  std::vector<Tile> tiles_;
};

}  // namespace morphflow
