#include "nodes/features/inverse_hog.hpp"

#include <opencv2/imgproc.hpp>
#include <tbb/parallel_for_each.h>

#include "nodes/features/cells.hpp"

namespace morphflow {
namespace {

// Against inputs that have unit length in each cell.
constexpr float ridge = 0.3F;

// HOG knows nothing of brightness, so only what is left without it can be learned.
cv::Mat contrast_of(std::span<const std::uint8_t> face, cv::Size size, double sigma) {
  cv::Mat pixels;
  cv::Mat1b(std::vector(face.begin(), face.end()), true).reshape(1, size.height).convertTo(pixels, CV_32F);
  cv::Mat brightness;
  cv::GaussianBlur(pixels, brightness, {}, sigma);
  return pixels - brightness;
}

}  // namespace

InverseHog::InverseHog(const std::vector<Entry>& entries, const Tensor& features, const Tensor& faces)
    : size_(static_cast<int>(faces.shape()[2]), static_cast<int>(faces.shape()[1])) {
  const auto box_of = [&](std::size_t feature) { return pixels_of(entries[feature].region.value_or(Region()), size_); };
  for (std::size_t first = 0; first < entries.size(); first += orientations_of(entries)) {
    const cv::Rect box = box_of(first);
    Cell& cell =
        cells_.emplace_back(Cell{.patch = (box - cv::Point(box.size() / 2) + box.size()) & cv::Rect({}, size_)});
    for (std::size_t feature = 0; feature < entries.size(); ++feature) {
      if (!(box_of(feature) & cell.patch).empty()) {
        cell.inputs.push_back(feature);
      }
    }
  }
  std::vector<cv::Mat> contrasts(faces.shape()[0]);
  for (std::size_t row = 0; row < contrasts.size(); ++row) {
    contrasts[row] = contrast_of(faces.slice<std::uint8_t>(row), size_, box_of(0).width / 2.0);
  }
  tbb::parallel_for_each(cells_, [&](Cell& cell) {
    cv::Mat inputs;
    cv::Mat patches;
    for (std::size_t row = 0; row < contrasts.size(); ++row) {
      inputs.push_back(cell.inputs_from(features.slice<float>(row)));
      patches.push_back(contrasts[row](cell.patch).clone().reshape(1, 1));
    }
    const cv::Mat normal = inputs.t() * inputs + ridge * cv::Mat::eye(inputs.cols, inputs.cols, CV_32F);
    cell.weights = cv::Mat(normal.inv(cv::DECOMP_CHOLESKY) * cv::Mat(inputs.t() * patches));
  });
}

cv::Mat1f InverseHog::Cell::inputs_from(std::span<const float> features) const {
  cv::Mat1f row(1, static_cast<int>(inputs.size()) + 1, 1.0F);
  std::ranges::transform(inputs, row[0], [&](std::size_t feature) { return features[feature]; });
  return row;
}

cv::Mat1b InverseHog::picture_of(std::span<const float> features) const {
  const cv::Mat1f sum(size_, 0.0F);
  const cv::Mat1f coverage(size_, 1e-6F);
  for (const Cell& cell : cells_) {
    cv::Mat window;
    cv::createHanningWindow(window, cell.patch.size() + cv::Size(2, 2), CV_32F);
    window = window(cv::Rect({1, 1}, cell.patch.size()));
    const cv::Mat patch = cv::Mat(cell.inputs_from(features) * cell.weights).reshape(1, cell.patch.height);
    cv::accumulateProduct(patch, window, sum(cell.patch));
    cv::accumulate(window, coverage(cell.patch));
  }
  cv::Mat1b picture;
  cv::normalize(cv::Mat(sum / coverage), picture, 0, 255, cv::NORM_MINMAX, CV_8U);
  return picture;
}

}  // namespace morphflow
