#include "tools/morphflow/contact_sheet.hpp"

#include <algorithm>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

constexpr int tiles_across = 8;
constexpr int tile_side = 192;
constexpr int gap = 8;
constexpr int line_height = 15;
constexpr int letter_size = 12;

void write_caption(cv::Mat3b place, const std::string& caption) {
  cv::FontFace font("sans");
  int baseline = 0;
  for (const auto letters : std::views::split(caption, '\n')) {
    std::string line(std::from_range, letters);
    // The end of a path says more than its start.
    while (cv::getTextSize({}, line, {}, font, letter_size).width > place.cols) {
      line.replace(0, 4, "...");
    }
    baseline += line_height;
    cv::putText(place, line, {0, baseline - 3}, cv::Scalar::all(0), font, letter_size);
  }
}

}  // namespace

void ContactSheet::add(const cv::Mat& image, std::string caption) {
  const double zoom = static_cast<double>(tile_side) / std::max(image.cols, image.rows);
  const auto side = [&](int pixels) { return std::max(cvRound(zoom * pixels), 1); };
  cv::Mat fitted;
  cv::resize(image, fitted, {side(image.cols), side(image.rows)}, 0, 0, cv::INTER_AREA);
  cv::cvtColor(fitted, fitted, image.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_RGB2BGR);
  tiles_.push_back({.pixels = fitted, .caption = std::move(caption)});
}

void ContactSheet::add_planes(const Tensor& planes, const std::vector<std::string>& names, const std::string& caption) {
  for (std::size_t i = 0; i < planes.shape()[0]; ++i) {
    const cv::Mat1f plane(static_cast<int>(planes.shape()[1]), static_cast<int>(planes.shape()[2]),
                          const_cast<float*>(planes.slice<float>(i).data()));
    cv::Mat stretched;
    cv::normalize(plane, stretched, 0, 255, cv::NORM_MINMAX, CV_8U);
    add(stretched, caption + "\n" + (i < names.size() ? names[i] : std::to_string(i)));
  }
}

std::string ContactSheet::png() const {
  cv::Size cell(tile_side, 0);
  int lines = 1;
  for (const Tile& tile : tiles_) {
    cell.height = std::max(cell.height, tile.pixels.rows);
    lines = std::max(lines, 1 + static_cast<int>(std::ranges::count(tile.caption, '\n')));
  }
  const cv::Size step = cell + cv::Size(gap, gap + lines * line_height);
  const int count = static_cast<int>(tiles_.size());
  const cv::Mat3b sheet(gap + step.height * ((count + tiles_across - 1) / tiles_across),
                        gap + step.width * std::min(count, tiles_across), cv::Vec3b::all(255));
  for (int i = 0; i < count; ++i) {
    const cv::Point corner(gap + i % tiles_across * step.width, gap + i / tiles_across * step.height);
    tiles_[i].pixels.copyTo(sheet(cv::Rect(corner, tiles_[i].pixels.size())));
    write_caption(sheet(cv::Rect(corner.x, corner.y + cell.height, cell.width, lines * line_height)),
                  tiles_[i].caption);
  }
  return vision().png(sheet);
}

}  // namespace morphflow
