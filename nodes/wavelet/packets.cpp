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

// So many lines are filtered down before the first is filtered across. A load that straddles two recent stores would
// wait for both.
constexpr std::size_t lines_per_block = 8;

// A line that a pair of filters reads, and its weight in each.
struct Tap {
  const float* line = nullptr;
  float low = 0;
  float high = 0;
};

// `taps` is an array, which then stays in registers, or a span.
template <class Taps>
HWY_INLINE void filter_lines(const Taps taps, std::size_t width, float* low_out, float* high_out) {
  const hn::ScalableTag<float> d;
  const auto filter = [&](std::size_t x, const auto& load, const auto& store) HWY_ATTR {
    const auto first = load(taps.front().line + x);
    auto low_sum = hn::Mul(first, hn::Set(d, taps.front().low));
    auto high_sum = hn::Mul(first, hn::Set(d, taps.front().high));
    for (const Tap& tap : std::span(taps).subspan(1)) {
      const auto values = load(tap.line + x);
      low_sum = hn::Add(low_sum, hn::Mul(values, hn::Set(d, tap.low)));
      high_sum = hn::Add(high_sum, hn::Mul(values, hn::Set(d, tap.high)));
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
template <class Taps>
HWY_INLINE void set_weights(Taps& taps, const Wavelet& wavelet, double factor) {
  for (std::size_t i = 0; i < taps.size(); ++i) {
    taps[i] = {.low = static_cast<float>(wavelet.low[i] * factor),
               .high = static_cast<float>(wavelet.high[i] * factor)};
  }
}

// Repeats a line periodically before its start and after its end.
HWY_INLINE void wrap_around(float* line, std::size_t width, std::size_t behind, std::size_t ahead) {
  for (float* before = line - 1; before >= line - behind; --before) {
    *before = before[width];
  }
  for (std::size_t x = 0; x < ahead; ++x) {
    line[width + x] = line[x];
  }
}

template <class Taps>
void split_with(Taps down, Taps across, std::span<const float> plane, std::size_t width, const Wavelet& wavelet,
                std::size_t dilation, const std::array<float*, 4>& quarters) {
  set_weights(down, wavelet, std::numbers::sqrt2);
  set_weights(across, wavelet, 1 / std::numbers::sqrt2);
  // Output n takes input n + ahead - tap * dilation.
  const std::size_t height = plane.size() / width;
  const std::size_t ahead = down.size() * dilation / 2;
  const std::size_t behind = ahead - dilation;
  for (std::size_t tap = 0; tap < down.size(); ++tap) {
    down[tap].line = &plane[(ahead + tap * dilation * (height - 1)) % height * width];
  }
  const std::size_t indent = hwy::RoundUpTo(ahead, hn::Lanes(hn::ScalableTag<float>()));
  const std::size_t stride = hwy::RoundUpTo(width, hn::Lanes(hn::ScalableTag<float>())) + 2 * indent;
  Tensor block = Tensor::of<float>({2 * lines_per_block, stride});
  float* const halves = block.values<float>().data() + indent;
  for (std::size_t top = 0; top < height; top += lines_per_block) {
    const std::size_t half_count = 2 * std::min(lines_per_block, height - top);
    for (std::size_t half = 0; half < half_count; half += 2) {
      filter_lines(down, width, halves + half * stride, halves + (half + 1) * stride);
      wrap_around(halves + half * stride, width, behind, ahead);
      wrap_around(halves + (half + 1) * stride, width, behind, ahead);
      for (Tap& tap : down) {
        tap.line = tap.line + width == std::to_address(plane.end()) ? plane.data() : tap.line + width;
      }
    }
    for (std::size_t half = 0; half < half_count; ++half) {
      for (std::size_t tap = 0; tap < across.size(); ++tap) {
        across[tap].line = halves + half * stride + ahead - tap * dilation;
      }
      const std::size_t start = (top + half / 2) * width;
      filter_lines(across, width, quarters[half % 2] + start, quarters[2 + half % 2] + start);
    }
  }
}

// One level: LL, LH, HL and HH of a plane.
void split(std::span<const float> plane, std::size_t width, const Wavelet& wavelet, std::size_t dilation,
           const std::array<float*, 4>& quarters) {
  if (wavelet.low.size() == 2) {
    split_with<std::array<Tap, 2>>({}, {}, plane, width, wavelet, dilation, quarters);
  } else {
    std::vector<Tap> down(wavelet.low.size());
    std::vector<Tap> across(wavelet.low.size());
    split_with<std::span<Tap>>(down, across, plane, width, wavelet, dilation, quarters);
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
