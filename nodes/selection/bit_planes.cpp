#include "nodes/selection/bit_planes.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/selection/bit_planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

BitPlanes::Sums sum_cells(std::span<const std::uint32_t> planes, std::span<const std::uint32_t> given,
                          std::size_t first_class_words, std::size_t words, const std::int32_t* n_log_n) {
  constexpr std::size_t block = BitPlanes::block_size;
  const hn::CappedTag<std::uint32_t, block> d;
  const hn::RebindToSigned<decltype(d)> sum;
  const auto look_up = [&](auto counts) HWY_ATTR { return hn::GatherIndex(sum, n_log_n, hn::BitCast(sum, counts)); };
  BitPlanes::Sums sums{};
  for (std::size_t lane = 0; lane < block; lane += hn::Lanes(d)) {
    auto with_given = hn::Zero(sum);
    auto with_class = hn::Zero(sum);
    for (std::size_t plane = lane; plane < planes.size(); plane += words * block) {
      for (std::size_t mask = 0; mask < given.size(); mask += words) {
        const auto count = [&](std::size_t first, std::size_t end) HWY_ATTR {
          auto total = hn::Zero(d);
          for (std::size_t word = first; word < end; ++word) {
            const auto both = hn::And(hn::Load(d, &planes[plane + word * block]), hn::Set(d, given[mask + word]));
            total = hn::Add(total, hn::PopulationCount(both));
          }
          return total;
        };
        const auto in_first_class = count(0, first_class_words);
        const auto in_second_class = count(first_class_words, words);
        with_given = hn::Add(with_given, look_up(hn::Add(in_first_class, in_second_class)));
        with_class = hn::Add(with_class, hn::Add(look_up(in_first_class), look_up(in_second_class)));
      }
    }
    hn::StoreU(with_given, sum, &sums.with_given[lane]);
    hn::StoreU(with_class, sum, &sums.with_given_and_class[lane]);
  }
  return sums;
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(sum_cells);

constexpr std::size_t word_bits = 32;
// The largest sum, N log N, with room for rounding below 2^31.
constexpr double largest_sum = 2.1e9;

std::size_t words_for(std::ptrdiff_t rows) { return (rows + word_bits - 1) / word_bits; }

}  // namespace

BitPlanes::BitPlanes(const BinnedTable& table, std::span<const std::uint8_t> labels)
    : first_class_words_(words_for(std::ranges::count(labels, 0))),
      words_(first_class_words_ + words_for(std::ranges::count(labels, 1))),
      block_bins_((table.columns() + block_size - 1) / block_size) {
  const auto rows = static_cast<double>(std::max<std::size_t>(labels.size(), 2));
  const double scale = largest_sum / (rows * std::log2(rows));
  bits_per_unit_ = 1 / (scale * rows);
  for (std::size_t count = 0; count <= labels.size(); ++count) {
    const auto n = static_cast<double>(std::max<std::size_t>(count, 1));
    n_log_n_.push_back(static_cast<std::int32_t>(std::lround(scale * n * std::log2(n))));
  }
  for (std::size_t feature = 0; feature < table.columns(); ++feature) {
    std::size_t& bins = block_bins_[feature / block_size];
    bins = std::max(bins, table.ranges(feature).size());
    bins_ = std::max(bins_, bins);
  }
  std::array next_bit{std::size_t{0}, first_class_words_ * word_bits};
  std::vector<std::size_t> bit_of_row;
  std::ranges::transform(labels, std::back_inserter(bit_of_row),
                         [&](std::uint8_t label) { return next_bit.at(label)++; });

  planes_ = Tensor::of<std::int32_t>({blocks(), bins_ * words_ * block_size});
  tbb::parallel_for(std::size_t{0}, blocks(), [&](std::size_t block) {
    auto* planes = reinterpret_cast<std::uint32_t*>(planes_.values<std::int32_t>().data()) + block * planes_.shape()[1];
    std::fill_n(planes, planes_.shape()[1], 0);
    const std::size_t plane_size = words_ * block_size;
    for (std::size_t lane = 0; lane < std::min(block_size, table.columns() - block * block_size); ++lane) {
      const auto bins = table.column(block * block_size + lane);
      for (std::size_t row = 0; row < bins.size(); ++row) {
        const std::size_t bit = bit_of_row[row];
        planes[bins[row] * plane_size + bit / word_bits * block_size + lane] |= 1U << bit % word_bits;
      }
    }
  });
}

BitPlanes::Variable BitPlanes::variable(std::size_t feature) const {
  const std::size_t block = feature / block_size;
  Variable variable(block_bins_[block] * words_);
  for (std::size_t word = 0; word < variable.size(); ++word) {
    variable[word] = planes_of(block)[word * block_size + feature % block_size];
  }
  return variable;
}

BitPlanes::Sums BitPlanes::sums(std::size_t block, const Variable& given) const {
  return HWY_DYNAMIC_DISPATCH(sum_cells)({planes_of(block), block_bins_[block] * words_ * block_size}, given,
                                         first_class_words_, words_, n_log_n_.data());
}

const std::uint32_t* BitPlanes::planes_of(std::size_t block) const {
  return reinterpret_cast<const std::uint32_t*>(planes_.slice<std::int32_t>(block).data());
}

}  // namespace morphflow
#endif
