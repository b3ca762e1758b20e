#include "nodes/image/resample.hpp"

#include <algorithm>
#include <complex>

#include <opencv2/imgproc.hpp>

#include "engine/data/errors.hpp"
#include "nodes/image/bicubic.hpp"

namespace morphflow {
namespace {

// The blur of a sharp picture, in its own pixels. Averaging over a pixel's area gives 0.29.
constexpr double natural_sigma = 0.35;
// Below this zoom, halving the picture first is cheaper and makes no difference.
constexpr double halve_below = 0.25;
// The variance of cv::pyrDown's filter, in the pixels that it reads.
constexpr double halving_variance = 1;

cv::Mat2f affine_places(const cv::Matx23f& transform, cv::Size size) {
  const cv::Point2f step(transform(0, 0), transform(1, 0));
  cv::Mat2f places(size);
  for (int y = 0; y < size.height; ++y) {
    const cv::Point2f start(transform * cv::Vec3f(0, static_cast<float>(y), 1));
    auto* line = places.ptr<cv::Point2f>(y);
    for (int x = 0; x < size.width; ++x) {
      line[x] = start + step * static_cast<float>(x);
    }
  }
  return places;
}

}  // namespace

Prefiltered prefilter(const cv::Mat& picture, cv::Rect2d region, double zoom) {
  const double margin = 3 + 2 / zoom;
  const cv::Rect2d wanted(region.x - margin, region.y - margin, region.width + 2 * margin, region.height + 2 * margin);
  const cv::Rect whole({}, picture.size());
  const cv::Rect kept = cv::Rect(wanted & cv::Rect2d(whole)) & whole;
  if (kept.empty()) {
    throw BadRow("the face lies outside the photo");
  }
  Prefiltered result{.pixels = picture(kept)};
  double variance = natural_sigma * natural_sigma * (1 / (zoom * zoom) - 1);
  for (; zoom / result.scale < halve_below; result.scale /= 2) {
    cv::Mat half;
    cv::pyrDown(result.pixels, half);
    result.pixels = half;
    variance = (variance - halving_variance) / 4;
  }
  result.offset = -cv::Point2d(kept.tl()) * result.scale;
  if (variance > 0) {
    cv::Mat blurred;
    cv::GaussianBlur(result.pixels, blurred, {}, std::sqrt(variance), 0, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    result.pixels = blurred;
  }
  return result;
}

cv::Rect2d source_region(const cv::Matx23d& to_source, cv::Size size) {
  std::array<double, 4> x{};
  std::array<double, 4> y{};
  for (int corner = 0; corner < 4; ++corner) {
    const cv::Point2d point = apply(to_source, cv::Point(size.width * (corner % 2), size.height * (corner / 2)));
    x.at(corner) = point.x;
    y.at(corner) = point.y;
  }
  return {cv::Point2d(std::ranges::min(x), std::ranges::min(y)), cv::Point2d(std::ranges::max(x), std::ranges::max(y))};
}

void warp_similar(const cv::Mat& picture, const cv::Matx23d& to_source, int border, const cv::Mat& frame) {
  const Prefiltered source = prefilter(picture, source_region(to_source, frame.size()), zoom_of(to_source));
  cv::Matx23d to_pixels = to_source * source.scale;
  to_pixels(0, 2) += source.offset.x;
  to_pixels(1, 2) += source.offset.y;
  sample_bicubic(source.pixels, affine_places(to_pixels, frame.size()), border, frame);
}

cv::Matx23d similarity(const std::array<cv::Point2d, 2>& from, const std::array<cv::Point2d, 2>& to) {
  const auto complex = [](cv::Point2d point) { return std::complex(point.x, point.y); };
  const std::complex turn = complex(to[1] - to[0]) / complex(from[1] - from[0]);
  const std::complex shift = complex(to[0]) - turn * complex(from[0]);
  return {turn.real(), -turn.imag(), shift.real(), turn.imag(), turn.real(), shift.imag()};
}

}  // namespace morphflow
