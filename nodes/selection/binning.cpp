#include "nodes/selection/binning.hpp"

#include <algorithm>
#include <bit>

#include <hwy/contrib/sort/vqsort.h>
#include <tbb/parallel_for.h>

namespace morphflow {
namespace {

// A cache line of a row.
constexpr std::size_t columns_per_task = 16;
constexpr std::uint32_t sign_bit = 1U << 31U;

// A number that sorts as the value does, with the row in its lower half. Adding zero makes -0 equal to 0.
std::uint64_t key_of(float value, std::size_t row) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
  return std::uint64_t{(bits & sign_bit) != 0 ? ~bits : bits | sign_bit} << 32U | row;
}

float value_in(std::uint64_t key) {
  const auto bits = static_cast<std::uint32_t>(key >> 32U);
  return std::bit_cast<float>((bits & sign_bit) != 0 ? bits & ~sign_bit : ~bits);
}

// Where in the sorted keys each bin ends: at the change of value that is nearest to each quantile.
std::vector<std::size_t> bin_ends(std::span<const std::uint64_t> keys, std::size_t bins) {
  std::vector<std::size_t> changes(keys.size());
  std::size_t count = 0;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    changes[count] = i;
    count += keys[i] >> 32U != keys[i - 1] >> 32U ? 1 : 0;
  }
  changes.resize(count);
  std::vector<std::size_t> ends;
  if (count < bins) {
    ends = std::move(changes);
  } else {
    auto nearest = changes.begin();
    for (std::size_t bin = 1; bin < bins; ++bin) {
      // The quantile lies at bin * rows / bins.
      while (nearest + 1 != changes.end() && (nearest[0] + nearest[1]) * bins <= 2 * bin * keys.size()) {
        ++nearest;
      }
      if (ends.empty() || ends.back() != *nearest) {
        ends.push_back(*nearest);
      }
    }
  }
  ends.push_back(keys.size());
  return ends;
}

}  // namespace

BinnedTable::BinnedTable(const Tensor& table, std::size_t bins)
    : rows_(table.shape()[0]), bins_(Tensor::of<std::uint8_t>({table.shape()[1], rows_})), ranges_(table.shape()[1]) {
  const float* values = table.values<float>().data();
  tbb::parallel_for(std::size_t{0}, columns(), columns_per_task, [&](std::size_t first) {
    const std::size_t count = std::min(columns_per_task, columns() - first);
    std::vector<std::uint64_t> keys(count * rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
      for (std::size_t i = 0; i < count; ++i) {
        keys[i * rows_ + row] = key_of(values[row * columns() + first + i], row);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      cut(first + i, std::span(keys).subspan(i * rows_, rows_), bins);
    }
  });
}

void BinnedTable::cut(std::size_t column, std::span<std::uint64_t> keys, std::size_t bins) {
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending());
  std::uint8_t* bin_of_row = &bins_.values<std::uint8_t>()[column * rows_];
  std::vector<Range>& ranges = ranges_[column];
  std::size_t start = 0;
  for (const std::size_t end : bin_ends(keys, bins)) {
    const auto bin = static_cast<std::uint8_t>(ranges.size());
    ranges.push_back({.low = value_in(keys[start]), .high = value_in(keys[end - 1])});
    for (; start < end; ++start) {
      bin_of_row[static_cast<std::uint32_t>(keys[start])] = bin;
    }
  }
}

}  // namespace morphflow
