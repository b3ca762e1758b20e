#include "nodes/wavelet/inverse.hpp"

#include <opencv2/imgproc.hpp>

namespace morphflow {
namespace {

// Each synthesis filter is the other analysis filter with alternating signs, halved because no sample was dropped. It
// is reversed here, since OpenCV correlates.
cv::Mat1f synthesis_filter(const Wavelet& wavelet, bool is_high, int dilation) {
  const std::vector<double>& other = is_high ? wavelet.low : wavelet.high;
  const int taps = static_cast<int>(other.size());
  cv::Mat1f filter((taps - 1) * dilation + 1, 1, 0.0F);
  for (int tap = 0; tap < taps; ++tap) {
    filter((taps - 1 - tap) * dilation) = static_cast<float>(((tap % 2 == 0) == is_high ? 0.5 : -0.5) * other[tap]);
  }
  return filter;
}

// Takes the bands of one plane from the front of `bands`.
cv::Mat1f ascend(std::span<const float>& bands, cv::Size size, const Wavelet& wavelet, int level, int levels) {
  if (level == levels) {
    return cv::Mat1f(size.height, size.width,
                     const_cast<float*>(std::exchange(bands, bands.subspan(size.area())).data()));
  }
  const int dilation = 1 << level;
  const int behind = static_cast<int>(wavelet.low.size()) * dilation / 2;
  const int ahead = behind - dilation;
  cv::Mat1f plane(size, 0.0F);
  for (int quarter = level == 0 ? 1 : 0; quarter < 4; ++quarter) {
    cv::Mat1f padded;
    cv::copyMakeBorder(ascend(bands, size, wavelet, level + 1, levels), padded, behind, ahead, behind, ahead,
                       cv::BORDER_WRAP);
    cv::Mat1f part;
    cv::sepFilter2D(padded(cv::Rect({}, size)), part, CV_32F, synthesis_filter(wavelet, quarter >= 2, dilation),
                    synthesis_filter(wavelet, quarter % 2 == 1, dilation), {0, 0});
    plane += part;
  }
  return plane;
}

}  // namespace

void inverse_packets(std::span<const float> bands, std::size_t width, const Wavelet& wavelet, int levels,
                     std::span<float> image) {
  const cv::Size size(static_cast<int>(width), static_cast<int>(image.size() / width));
  ascend(bands, size, wavelet, 0, levels).copyTo(cv::Mat1f(size.height, size.width, image.data()));
}

}  // namespace morphflow
