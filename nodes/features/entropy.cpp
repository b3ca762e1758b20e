#include "nodes/features/entropy.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <hwy/cache_control.h>

#include "nodes/features/histogram.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/features/entropy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void find_bins(std::span<const float> values, const Bins& bins, std::uint16_t* indices) {
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> whole;
  const hn::Repartition<std::uint16_t, decltype(d)> narrow;
  const auto low = hn::Set(d, bins.low);
  const auto scale = hn::Set(d, 1 / bins.width);
  const auto last = hn::Set(d, static_cast<float>(bins.count - 1));
  const auto bins_of = [&](auto some) HWY_ATTR {
    const auto place = hn::Mul(hn::Sub(some, low), scale);
    // NaN is not greater than zero either.
    return hn::ConvertInRangeTo(whole, hn::IfThenElseZero(hn::Gt(place, hn::Zero(d)), hn::Min(place, last)));
  };
  const std::size_t lanes = hn::Lanes(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= values.size(); i += 2 * lanes) {
    hwy::Prefetch(values.data() + i + values.size());
    hn::StoreU(
        hn::ReorderDemote2To(narrow, bins_of(hn::LoadU(d, &values[i])), bins_of(hn::LoadU(d, &values[i + lanes]))),
        narrow, indices + i);
  }
  for (const hn::Half<decltype(narrow)> half; i < values.size(); i += lanes) {
    const std::size_t rest = values.size() - i;
    hn::StoreN(hn::DemoteTo(half, bins_of(hn::LoadN(d, &values[i], rest))), half, indices + i, rest);
  }
}

std::pair<float, float> find_range(std::span<const float> values) {
  const hn::ScalableTag<float> d;
  const auto first = hn::Set(d, values.front());
  auto least = first;
  auto greatest = first;
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
    const auto some = hn::LoadNOr(first, d, &values[i], values.size() - i);
    least = hn::Min(least, some);
    greatest = hn::Max(greatest, some);
  }
  return {hn::ReduceMin(d, least), hn::ReduceMax(d, greatest)};
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(find_bins);
HWY_EXPORT(find_range);

constexpr std::size_t chunk = 2048;

}  // namespace

Bins Bins::around_zero(float width, std::size_t count) {
  return {.low = -width * (std::floor(static_cast<float>(count) / 2) + 0.53F), .width = width, .count = count};
}

Bins Bins::spanning(std::span<const float> values, std::size_t count) {
  const auto [least, greatest] = HWY_DYNAMIC_DISPATCH(find_range)(values);
  return {.low = least, .width = greatest > least ? (greatest - least) / static_cast<float>(count) : 1, .count = count};
}

float shannon_entropy(std::span<const float> values, const Bins& bins) {
  Histogram histogram(bins.count);
  std::array<std::uint16_t, chunk> indices{};
  for (std::size_t first = 0; first < values.size(); first += chunk) {
    const auto some = values.subspan(first, std::min(chunk, values.size() - first));
    HWY_DYNAMIC_DISPATCH(find_bins)(some, bins, indices.data());
    histogram.add(std::span<const std::uint16_t>(indices).first(some.size()));
  }
  double entropy = 0;
  for (const std::uint32_t count : histogram.counts()) {
    const double share = count / static_cast<double>(values.size());
    entropy -= count > 0 ? share * std::log2(share) : 0;
  }
  return static_cast<float>(entropy);
}

}  // namespace morphflow
#endif
