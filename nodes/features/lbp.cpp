#include "nodes/features/lbp.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <opencv2/core.hpp>

#include "nodes/features/histogram.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/features/lbp.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// `codes` may be written a whole vector past its end, and `centres` read as far and the radius further.
void code_line(const float* centres, std::ptrdiff_t stride, int radius, std::span<std::uint8_t> codes) {
  // An interpolated neighbour can equal the centre and still round to just below it.
  constexpr float tie = -1e-4F;
  const hn::CappedTag<float, LbpImage::max_lanes> d;
  const hn::RebindToUnsigned<decltype(d)> whole;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  const double reach = radius / std::numbers::sqrt2;
  const auto near = static_cast<std::ptrdiff_t>(reach);
  const double beyond = reach - static_cast<double>(near);
  const auto near_weight = hn::Set(d, static_cast<float>((1 - beyond) * (1 - beyond)));
  const auto side_weight = hn::Set(d, static_cast<float>(beyond * (1 - beyond)));
  const auto far_weight = hn::Set(d, static_cast<float>(beyond * beyond));
  for (std::size_t x = 0; x < codes.size(); x += hn::Lanes(d)) {
    const auto centre = hn::LoadU(d, centres + x);
    const auto rise = [&](std::ptrdiff_t offset)
                          HWY_ATTR { return hn::Sub(hn::LoadU(d, centres + x + offset), centre); };
    const auto diagonal = [&](std::ptrdiff_t down, std::ptrdiff_t right) HWY_ATTR {
      const std::ptrdiff_t corner = near * (down + right);
      const auto sides = hn::Mul(side_weight, hn::Add(rise(corner + down), rise(corner + right)));
      return hn::Add(sides,
                     hn::Add(hn::Mul(near_weight, rise(corner)), hn::Mul(far_weight, rise(corner + down + right))));
    };
    auto code = hn::Zero(whole);
    // From the highest bit down. A true comparison is -1.
    const auto add_bit = [&](auto difference) HWY_ATTR {
      code = hn::Sub(hn::Add(code, code), hn::BitCast(whole, hn::VecFromMask(d, hn::Ge(difference, hn::Set(d, tie)))));
    };
    add_bit(diagonal(stride, 1));
    add_bit(rise(stride * radius));
    add_bit(diagonal(stride, -1));
    add_bit(rise(-radius));
    add_bit(diagonal(-stride, -1));
    add_bit(rise(-stride * radius));
    add_bit(diagonal(-stride, 1));
    add_bit(rise(radius));
    hn::StoreU(hn::TruncateTo(narrow, code), narrow, &codes[x]);
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(code_line);

constexpr std::size_t code_count = 256;

}  // namespace

LbpImage::LbpImage(const cv::Mat& gray, int max_radius) : size_(gray.size()), margin_(max_radius) {
  cv::Mat padded;
  cv::copyMakeBorder(gray, padded, margin_, margin_, margin_, margin_ + max_lanes,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  padded.convertTo(padded_, CV_32F);
}

cv::Mat1b LbpImage::codes(int radius) const {
  cv::Mat1b codes = cv::Mat1b(size_.height, size_.width + max_lanes).colRange(0, size_.width);
  for (int y = 0; y < codes.rows; ++y) {
    HWY_DYNAMIC_DISPATCH(code_line)(&padded_(y + margin_, margin_), padded_.cols, radius,
                                    std::span(codes[y], codes.cols));
  }
  return codes;
}

std::size_t uniform_bin(unsigned code) {
  const auto bits = static_cast<std::uint8_t>(code);
  const int ones = std::popcount(bits);
  if (ones == 0 || ones == 8) {
    return ones == 0 ? 0 : uniform_bins - 2;
  }
  const auto starts_of_runs = static_cast<std::uint8_t>(bits & ~std::rotl(bits, 1));
  if (std::popcount(starts_of_runs) > 1) {
    return uniform_bins - 1;
  }
  return 1 + 8 * (ones - 1) + (8 - std::countr_zero(starts_of_runs)) % 8;
}

void uniform_histogram(const cv::Mat1b& codes, std::span<float> shares) {
  Histogram histogram(code_count);
  for (int y = 0; y < codes.rows; ++y) {
    histogram.add(std::span(codes[y], codes.cols));
  }
  std::array<double, uniform_bins> totals{};
  const std::vector<std::uint32_t> counts = histogram.counts();
  for (unsigned code = 0; code < code_count; ++code) {
    totals.at(uniform_bin(code)) += counts[code];
  }
  std::ranges::transform(totals, shares.begin(),
                         [&](double total) { return static_cast<float>(total / static_cast<double>(codes.total())); });
}

}  // namespace morphflow
#endif
