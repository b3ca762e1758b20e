#include "nodes/wavelet/packets.hpp"

#include <array>
#include <numbers>
#include <utility>

#include "engine/data/tensor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/wavelet/packets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Runs a pair of filters over lines that have been lined up, one per tap.
template <std::size_t FixedTaps>
HWY_INLINE void filter_lines(const float* const* lines, const float* low, const float* high, std::size_t any_taps,
                             std::size_t width, float* HWY_RESTRICT low_out, float* HWY_RESTRICT high_out) {
  const hn::ScalableTag<float> d;
  const std::size_t taps = FixedTaps > 0 ? FixedTaps : any_taps;
  const auto filter = [&](std::size_t x, const auto& load, const auto& store) HWY_ATTR {
    auto low_sum = hn::Zero(d);
    auto high_sum = hn::Zero(d);
    for (std::size_t tap = 0; tap < taps; ++tap) {
      const auto values = load(lines[tap] + x);
      low_sum = hn::Add(low_sum, hn::Mul(values, hn::Set(d, low[tap])));
      high_sum = hn::Add(high_sum, hn::Mul(values, hn::Set(d, high[tap])));
    }
    store(low_sum, low_out + x);
    store(high_sum, high_out + x);
  };
  std::size_t x = 0;
  for (; x + hn::Lanes(d) <= width; x += hn::Lanes(d)) {
    filter(
        x, [&](const float* from) HWY_ATTR { return hn::LoadU(d, from); },
        [&](auto values, float* to) HWY_ATTR { hn::StoreU(values, d, to); });
  }
  if (x < width) {
    filter(
        x, [&](const float* from) HWY_ATTR { return hn::LoadN(d, from, width - x); },
        [&](auto values, float* to) HWY_ATTR { hn::StoreN(values, d, to, width - x); });
  }
}

// Moving a root of two from one pass to the other makes Haar's weights 1 and 1/2, and so its values exact.
std::vector<float> scaled(const std::vector<double>& filter, double factor) {
  std::vector<float> weights;
  weights.reserve(filter.size());
  for (const double weight : filter) {
    weights.push_back(static_cast<float>(weight * factor));
  }
  return weights;
}

template <std::size_t FixedTaps>
void split_with(std::span<const float> plane, std::size_t width, const Wavelet& wavelet, std::size_t dilation,
                const std::array<float*, 4>& quarters) {
  const std::size_t height = plane.size() / width;
  const std::size_t taps = wavelet.low.size();
  const auto down_low = scaled(wavelet.low, std::numbers::sqrt2);
  const auto down_high = scaled(wavelet.high, std::numbers::sqrt2);
  const auto across_low = scaled(wavelet.low, 1 / std::numbers::sqrt2);
  const auto across_high = scaled(wavelet.high, 1 / std::numbers::sqrt2);
  // Output n takes input n + ahead - tap * dilation.
  const std::size_t ahead = taps * dilation / 2;
  const std::size_t behind = ahead - dilation;
  const std::size_t stride = behind + width + ahead;
  std::vector<float> halves(2 * stride);
  std::vector<const float*> lines(taps);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t tap = 0; tap < taps; ++tap) {
      lines[tap] = &plane[(y + ahead + tap * dilation * (height - 1)) % height * width];
    }
    filter_lines<FixedTaps>(lines.data(), down_low.data(), down_high.data(), taps, width, &halves[behind],
                            &halves[stride + behind]);
    for (std::size_t half = 0; half < 2; ++half) {
      float* padded = &halves[half * stride];
      for (std::size_t x = behind; x-- > 0;) {
        padded[x] = padded[x + width];
      }
      for (std::size_t x = behind + width; x < stride; ++x) {
        padded[x] = padded[x - width];
      }
    }
    for (std::size_t half = 0; half < 2; ++half) {
      for (std::size_t tap = 0; tap < taps; ++tap) {
        lines[tap] = &halves[half * stride + behind + ahead - tap * dilation];
      }
      filter_lines<FixedTaps>(lines.data(), across_low.data(), across_high.data(), taps, width,
                              quarters[half] + y * width, quarters[2 + half] + y * width);
    }
  }
}

// One level: LL, LH, HL and HH of a plane.
void split(std::span<const float> plane, std::size_t width, const Wavelet& wavelet, std::size_t dilation,
           const std::array<float*, 4>& quarters) {
  if (wavelet.low.size() == 2) {
    split_with<2>(plane, width, wavelet, dilation, quarters);
  } else {
    split_with<0>(plane, width, wavelet, dilation, quarters);
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(split);

constexpr std::array quarter_names{"LL", "LH", "HL", "HH"};

// Depth first, so that the planes in between stay in the processor's cache. Returns the end of what it wrote.
float* descend(std::span<const float> plane, std::size_t width, const Wavelet& wavelet, int level, int levels,
               float* out) {
  const std::size_t first = level == 0 ? 1 : 0;
  const bool is_last = level + 1 == levels;
  Tensor scratch = Tensor::of<float>({is_last ? first : 4, plane.size()});
  std::array<float*, 4> quarters{};
  for (std::size_t i = 0; i < 4; ++i) {
    const bool is_output = is_last && i >= first;
    quarters.at(i) = is_output ? std::exchange(out, out + plane.size()) : &scratch.values<float>()[i * plane.size()];
  }
  HWY_DYNAMIC_DISPATCH(split)(plane, width, wavelet, std::size_t{1} << level, quarters);
  for (std::size_t i = first; i < 4 && !is_last; ++i) {
    out = descend({quarters.at(i), plane.size()}, width, wavelet, level + 1, levels, out);
  }
  return out;
}

}  // namespace

std::vector<std::string> band_names(int levels, std::size_t channels) {
  std::vector<std::string> names(quarter_names.begin() + 1, quarter_names.end());
  for (int level = 1; level < levels; ++level) {
    for (const std::string& parent : std::exchange(names, {})) {
      for (const char* quarter : quarter_names) {
        names.push_back(parent + "_" + quarter);
      }
    }
  }
  if (channels == 1) {
    return names;
  }
  std::vector<std::string> coloured;
  for (const std::string_view colour : colour_prefixes) {
    std::ranges::for_each(names, [&](const std::string& name) { coloured.push_back(std::string(colour) + name); });
  }
  return coloured;
}

void wavelet_packets(std::span<const float> image, std::size_t width, const Wavelet& wavelet, int levels,
                     std::span<float> bands) {
  descend(image, width, wavelet, 0, levels, bands.data());
}

}  // namespace morphflow
#endif
