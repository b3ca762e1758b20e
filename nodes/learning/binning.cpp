#include "nodes/learning/binning.hpp"

#include <algorithm>

#include <hwy/cache_control.h>
#include <hwy/contrib/sort/vqsort.h>
#include <tbb/parallel_for.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/learning/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A value's bin is the number of bins that end below it.
void assign_bins(std::span<const float> values, std::span<const BinnedTable::Range> ranges, std::uint8_t* bins) {
  const hn::ScalableTag<float> d;
  const hn::RebindToUnsigned<decltype(d)> whole;
  const hn::Rebind<std::uint8_t, decltype(d)> narrow;
  const auto bins_of = [&](hn::Vec<decltype(d)> some) HWY_ATTR {
    auto bin = hn::Zero(whole);
    for (const BinnedTable::Range& range : ranges.first(ranges.size() - 1)) {
      // A true comparison is -1.
      bin = hn::Sub(bin, hn::BitCast(whole, hn::VecFromMask(d, hn::Gt(some, hn::Set(d, range.high)))));
    }
    return hn::TruncateTo(narrow, bin);
  };
  std::size_t first = 0;
  for (; first + hn::Lanes(d) < values.size(); first += hn::Lanes(d)) {
    hn::StoreU(bins_of(hn::LoadU(d, &values[first])), narrow, bins + first);
  }
  const std::size_t rest = values.size() - first;
  hn::StoreN(bins_of(hn::LoadN(d, &values[first], rest)), narrow, bins + first, rest);
}

// Copies some neighbouring columns of a table into lines of their own.
void transpose(const float* corner, std::size_t stride, std::size_t rows, std::size_t columns, float* lines) {
  // The processor does not foresee reads that are a whole row apart.
  constexpr std::size_t rows_ahead = 16;
  for (std::size_t row = 0; row < rows; ++row) {
    const float* later = corner + std::min(row + rows_ahead, rows - 1) * stride;
    hwy::Prefetch(later);
    hwy::Prefetch(later + columns - 1);
    for (std::size_t column = 0; column < columns; ++column) {
      lines[column * rows + row] = corner[row * stride + column];
    }
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(assign_bins);
HWY_EXPORT(transpose);

// A cache line of a row.
constexpr std::size_t columns_per_task = 16;

// Where the values that equal sorted[index] start, and where they end. Most values have no equal.
std::size_t run_start(std::span<const float> sorted, std::size_t index) {
  return index == 0 || sorted[index - 1] != sorted[index]
             ? index
             : std::ranges::lower_bound(sorted, sorted[index]) - sorted.begin();
}
std::size_t run_end(std::span<const float> sorted, std::size_t index) {
  const std::size_t next = index + 1;
  return next == sorted.size() || sorted[next] != sorted[index]
             ? next
             : std::ranges::upper_bound(sorted, sorted[index]) - sorted.begin();
}

// Where in the sorted values each bin ends: at every change of value if there are few, else at that nearest each
// quantile.
std::vector<std::size_t> bin_ends(std::span<const float> sorted, std::size_t bins) {
  const std::size_t rows = sorted.size();
  std::vector<std::size_t> ends{run_end(sorted, 0)};
  while (ends.back() < rows && ends.size() < bins) {
    ends.push_back(run_end(sorted, ends.back()));
  }
  if (ends.back() == rows) {
    return ends;
  }
  ends.clear();
  for (std::size_t bin = 1; bin < bins; ++bin) {
    const std::size_t before = run_start(sorted, bin * rows / bins);
    const std::size_t after = run_end(sorted, bin * rows / bins);
    const bool after_is_nearer = (before + after) * bins <= 2 * bin * rows;
    const std::size_t end = before == 0 || (after < rows && after_is_nearer) ? after : before;
    if (ends.empty() || ends.back() != end) {
      ends.push_back(end);
    }
  }
  ends.push_back(rows);
  return ends;
}

}  // namespace

BinnedTable::BinnedTable(const Tensor& table, std::size_t bins)
    : rows_(table.shape()[0]), bins_(Tensor::of<std::uint8_t>({table.shape()[1], rows_})), ranges_(table.shape()[1]) {
  tbb::parallel_for(0UZ, columns(), columns_per_task, [&](std::size_t first) {
    const std::size_t count = std::min(columns_per_task, columns() - first);
    Tensor lines = Tensor::of<float>({count, rows_});
    HWY_DYNAMIC_DISPATCH(transpose)(&table.values<float>()[first], columns(), rows_, count,
                                    lines.values<float>().data());
    for (std::size_t i = 0; i < count; ++i) {
      cut(first + i, lines.slice<float>(i), bins);
    }
  });
}

void BinnedTable::cut(std::size_t column, std::span<const float> values, std::size_t bins) {
  std::vector<float> sorted(values.begin(), values.end());
  hwy::VQSort(sorted.data(), sorted.size(), hwy::SortAscending());
  std::size_t start = 0;
  for (const std::size_t end : bin_ends(sorted, bins)) {
    ranges_[column].push_back({.low = sorted[std::exchange(start, end)], .high = sorted[end - 1]});
  }
  HWY_DYNAMIC_DISPATCH(assign_bins)(values, ranges_[column], &bins_.values<std::uint8_t>()[column * rows_]);
}

}  // namespace morphflow
#endif
