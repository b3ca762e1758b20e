#include "nodes/patches/statistics.hpp"

#include <array>
#include <numeric>
#include <ranges>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/patches/statistics.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sums down each column of some rows, so that the order of additions is the same at any width of vector. The rows of
// `sums` are for |b|, b^2, b * partner, the sign of b, the square and cube of b / contrast, and 1 / contrast.
void sum_columns(const cv::Mat1f& band, const cv::Mat1f& partner, const cv::Mat1f& contrast, cv::Range rows,
                 cv::Mat1f& sums) {
  const hn::ScalableTag<float> d;
  const std::size_t width = band.cols;
  for (std::size_t x = 0; x < width; x += hn::Lanes(d)) {
    auto sizes = hn::Zero(d);
    auto squares = hn::Zero(d);
    auto products = hn::Zero(d);
    auto signs = hn::Zero(d);
    auto even_squares = hn::Zero(d);
    auto even_cubes = hn::Zero(d);
    auto calms = hn::Zero(d);
    for (int y = rows.start; y < rows.end; ++y) {
      const auto value = hn::LoadN(d, band[y] + x, width - x);
      sizes = hn::Add(sizes, hn::Abs(value));
      squares = hn::Add(squares, hn::Mul(value, value));
      products = hn::Add(products, hn::Mul(value, hn::LoadN(d, partner[y] + x, width - x)));
      if (contrast.data != nullptr) {
        // Rounding must not give a flat patch signs.
        signs = hn::Add(signs, hn::Clamp(hn::Mul(value, hn::Set(d, 100)), hn::Set(d, -1), hn::Set(d, 1)));
        const auto calm = hn::Div(hn::Set(d, 1), hn::LoadNOr(hn::Set(d, 1), d, contrast[y] + x, width - x));
        const auto even = hn::Mul(value, calm);
        calms = hn::Add(calms, calm);
        even_squares = hn::Add(even_squares, hn::Mul(even, even));
        even_cubes = hn::Add(even_cubes, hn::Mul(hn::Mul(even, even), even));
      }
    }
    hn::StoreN(sizes, d, sums[0] + x, width - x);
    hn::StoreN(squares, d, sums[1] + x, width - x);
    hn::StoreN(products, d, sums[2] + x, width - x);
    hn::StoreN(signs, d, sums[3] + x, width - x);
    hn::StoreN(even_squares, d, sums[4] + x, width - x);
    hn::StoreN(even_cubes, d, sums[5] + x, width - x);
    hn::StoreN(calms, d, sums[6] + x, width - x);
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(sum_columns);

// A band is what one more Gaussian blur takes away. Colour starts with the second, since files hold it at half size.
constexpr std::array sigmas{0.55, 0.7, 1.2, 2.0, 3.4};
constexpr std::array colours{"red", "blue"};
// In grey levels. It keeps logarithms and ratios of flat patches finite.
constexpr float least = 0.01F;

using Bands = std::vector<cv::Mat1f>;

Bands bands_of(cv::Mat1f plane, std::span<const double> blurs) {
  Bands bands;
  for (const double sigma : blurs) {
    const int taps = 2 * cvCeil(3 * sigma) + 1;
    cv::Mat1f blurred;
    cv::GaussianBlur(plane, blurred, {taps, taps}, sigma);
    bands.emplace_back(plane - blurred);
    plane = blurred;
  }
  return bands;
}

Bands colour_bands(const cv::Mat& pixels, int channel, const cv::Mat1f& grey) {
  cv::Mat1f colour;
  cv::extractChannel(pixels, colour, channel);
  return bands_of(colour -= grey, std::span(sigmas).subspan(1));
}

cv::Mat1f local_contrast(const cv::Mat1f& band, int level) {
  const int taps = 9 + 4 * level;
  cv::Mat1f contrast;
  cv::blur(cv::abs(band), contrast, {taps, taps});
  return contrast += 2 * least;
}

// The means over a patch of what sum_columns() sums.
struct Moments {
  float size;
  float square;
  float product;
  float sign;
  float even_square;
  float even_cube;
  float calm;
};

std::vector<Moments> moments_of(const cv::Mat1f& band, const cv::Mat1f& partner, const cv::Mat1f& contrast, int side) {
  std::vector<Moments> patches;
  cv::Mat1f sums(7, band.cols);
  for (int top = 0; top < band.rows; top += side) {
    HWY_DYNAMIC_DISPATCH(sum_columns)(band, partner, contrast, {top, top + side}, sums);
    for (int left = 0; left < band.cols; left += side) {
      const auto mean = [&](int row) {
        return std::accumulate(sums[row] + left, sums[row] + left + side, 0.0F) / static_cast<float>(side * side);
      };
      patches.push_back({mean(0), mean(1), mean(2), mean(3), mean(4), mean(5), mean(6)});
    }
  }
  return patches;
}

float strength(const Moments& own) { return std::log(own.size + least); }
float peakedness(const Moments& own) { return std::log(own.square + least * least) / 2 - strength(own); }
float floor_of(const Moments& own) { return -std::log(own.calm); }
float agreement(const Moments& own, const Moments& partner) {
  return own.product / std::sqrt((own.square + least * least) * (partner.square + least * least));
}

}  // namespace

std::vector<std::string> patch_statistic_names() {
  std::vector<std::string> names{"across", "down", "brightness"};
  for (std::size_t level = 1; level <= sigmas.size(); ++level) {
    for (const char* name : {"strength", "peakedness", "floor", "balance", "unevenness", "skew"}) {
      names.push_back(fmt::format("grey{}_{}", level, name));
    }
    if (level < sigmas.size()) {
      names.push_back(fmt::format("grey{}_agreement", level));
    }
  }
  for (std::size_t level = 2; level <= sigmas.size(); ++level) {
    for (const char* colour : colours) {
      for (const char* name : {"strength", "peakedness", "agreement"}) {
        names.push_back(fmt::format("{}{}_{}", colour, level, name));
      }
    }
    names.push_back(fmt::format("colour{}_agreement", level));
  }
  return names;
}

Tensor patch_statistics(const cv::Mat& face, int side) {
  static const std::size_t count = patch_statistic_names().size();
  const int across = face.cols / side;
  const int down = face.rows / side;
  Tensor statistics = Tensor::of<float>({count, static_cast<std::size_t>(down), static_cast<std::size_t>(across)});
  auto next = statistics.values<float>().begin();
  const auto add = [&](const auto& statistic, const auto&... patches) {
    next = std::ranges::copy(std::views::zip_transform(statistic, patches...), next).out;
  };

  cv::Mat pixels;
  face.convertTo(pixels, CV_32F);
  cv::Mat1f grey;
  cv::cvtColor(pixels, grey, cv::COLOR_RGB2GRAY);
  const auto places = std::views::iota(0, across * down);
  add([&](int place) { return std::abs(static_cast<float>(2 * (place % across) + 1 - across)) / 2; }, places);
  add([&](int place) { return std::floor(static_cast<float>(place) / static_cast<float>(across)); }, places);
  add(strength, moments_of(grey, grey, {}, side));

  const Bands greys = bands_of(grey, sigmas);
  std::vector<std::vector<Moments>> of_grey;
  for (const auto [level, band] : std::views::enumerate(greys)) {
    const cv::Mat1f& coarser = greys[std::min(level + 1, std::ssize(greys) - 1)];
    of_grey.push_back(moments_of(band, coarser, local_contrast(band, static_cast<int>(level)), side));
  }
  for (const auto [level, own] : std::views::enumerate(of_grey)) {
    add(strength, own);
    add(peakedness, own);
    add(floor_of, own);
    for (const auto member : {&Moments::sign, &Moments::even_square, &Moments::even_cube}) {
      add(std::mem_fn(member), own);
    }
    if (level + 1 < std::ssize(of_grey)) {
      add(agreement, own, of_grey[level + 1]);
    }
  }

  const Bands reds = colour_bands(pixels, 0, grey);
  const Bands blues = colour_bands(pixels, 2, grey);
  for (std::size_t level = 0; level < reds.size(); ++level) {
    const std::vector<Moments> red = moments_of(reds[level], greys[level + 1], {}, side);
    const std::vector<Moments> blue = moments_of(blues[level], greys[level + 1], {}, side);
    for (const auto* own : {&red, &blue}) {
      add(strength, *own);
      add(peakedness, *own);
      add(agreement, *own, of_grey[level + 1]);
    }
    add(agreement, moments_of(reds[level], blues[level], {}, side), blue);
  }
  return statistics;
}

}  // namespace morphflow
#endif
