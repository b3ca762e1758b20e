#include "nodes/features/grid_descriptor.hpp"

namespace morphflow {

void GridDescriptor::check() const {
  expect_grey_faces(in_);
  if (std::ranges::any_of(cells(), &cv::Rect::empty)) {
    throw InputError("the grid has more cells than the face has pixels").at("grid");
  }
}

std::vector<cv::Rect> GridDescriptor::cells() const {
  const cv::Size face = size_of(in_.layout);
  const auto corner = [&](int x, int y) { return cv::Point(face.width * x / grid_[0], face.height * y / grid_[1]); };
  std::vector<cv::Rect> boxes;
  for (int y = 0; y < grid_[1]; ++y) {
    for (int x = 0; x < grid_[0]; ++x) {
      boxes.emplace_back(corner(x, y), corner(x + 1, y + 1));
    }
  }
  return boxes;
}

std::vector<Entry> GridDescriptor::entries(const std::string& prefix, std::size_t per_cell) const {
  const std::vector<cv::Rect> boxes = cells();
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::string cell = boxes.size() == 1 ? "" : fmt::format("_x{}_y{}", i % grid_[0], i / grid_[0]);
    const auto region = boxes.size() == 1 ? std::nullopt : std::optional(region_of(boxes[i], size_of(in_.layout)));
    for (std::size_t bin = 0; bin < per_cell; ++bin) {
      entries.push_back({.name = fmt::format("{}{}_b{}", prefix, cell, bin), .region = region});
    }
  }
  return entries;
}

}  // namespace morphflow
