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

constexpr std::size_t block_size = Estimator::block_size;
using Tag = hn::CappedTag<std::int32_t, block_size>;
using Counts = hn::Vec<Tag>;

// Most counts are small, and shuffling the table's first four vectors is several times faster than a gather.
HWY_INLINE Counts look_up(const std::int32_t* table, Counts counts) {
  const Tag d;
  const auto lanes = static_cast<std::int32_t>(hn::Lanes(d));
  if (!hn::AllTrue(d, hn::Lt(counts, hn::Set(d, 4 * lanes)))) {
    return hn::GatherIndex(d, table, counts);
  }
  const auto indices = hn::IndicesFromVec(d, hn::And(counts, hn::Set(d, 2 * lanes - 1)));
  const auto from = [&](const std::int32_t* part) HWY_ATTR {
    return hn::TwoTablesLookupLanes(d, hn::LoadU(d, part), hn::LoadU(d, part + lanes), indices);
  };
  return hn::IfThenElse(hn::Lt(counts, hn::Set(d, 2 * lanes)), from(table), from(table + 2 * lanes));
}

// The rows that a plane has in common with each of two masks, over some words.
HWY_INLINE void count_rows(const std::uint32_t* plane, const std::uint32_t* first_mask,
                           const std::uint32_t* second_mask, std::size_t start, std::size_t end, Counts& first,
                           Counts& second) {
  const hn::RebindToUnsigned<Tag> d;
  first = hn::Zero(Tag());
  second = hn::Zero(Tag());
  for (std::size_t word = start; word < end; ++word) {
    const auto rows = hn::Load(d, plane + word * block_size);
    first = hn::Add(first, hn::BitCast(Tag(), hn::PopulationCount(hn::And(rows, hn::Set(d, first_mask[word])))));
    second = hn::Add(second, hn::BitCast(Tag(), hn::PopulationCount(hn::And(rows, hn::Set(d, second_mask[word])))));
  }
}

// There is an even number of masks. With no words of a first class, only the plain sums are made.
BitPlanes::Sums sum_cells(std::span<const std::uint32_t> planes, std::span<const std::uint32_t> masks,
                          std::size_t first_class_words, std::size_t words, const std::int32_t* n_log_n) {
  const Tag d;
  BitPlanes::Sums sums{};
  for (std::size_t lane = 0; lane < block_size; lane += hn::Lanes(d)) {
    auto plain = hn::Zero(d);
    auto with_class = hn::Zero(d);
    const auto add = [&](Counts& sum, Counts first, Counts second)
                         HWY_ATTR { sum = hn::Add(sum, hn::Add(look_up(n_log_n, first), look_up(n_log_n, second))); };
    for (std::size_t plane = lane; plane < planes.size(); plane += words * block_size) {
      for (std::size_t mask = 0; mask < masks.size(); mask += 2 * words) {
        Counts first;
        Counts second;
        count_rows(&planes[plane], &masks[mask], &masks[mask + words], first_class_words, words, first, second);
        if (first_class_words > 0) {
          Counts first_others;
          Counts second_others;
          count_rows(&planes[plane], &masks[mask], &masks[mask + words], 0, first_class_words, first_others,
                     second_others);
          add(with_class, first, second);
          add(with_class, first_others, second_others);
          first = hn::Add(first, first_others);
          second = hn::Add(second, second_others);
        }
        add(plain, first, second);
      }
    }
    hn::StoreU(plain, d, &sums.plain[lane]);
    hn::StoreU(with_class, d, &sums.with_class[lane]);
  }
  return sums;
}

// Sets bit i of a word in the plane of bins[i]. The bins fill whole words.
void pack_bins(std::span<const std::uint8_t> bins, std::size_t bin_count, std::uint32_t* planes) {
  const hn::CappedTag<std::uint8_t, 32> d;
  const std::size_t words = bins.size() / 32;
  for (std::size_t bin = 0; bin < bin_count; ++bin) {
    for (std::size_t word = 0; word < words; ++word) {
      std::uint64_t bits = 0;
      for (std::size_t first = 0; first < 32; first += hn::Lanes(d)) {
        const auto is_in_bin =
            hn::Eq(hn::LoadU(d, &bins[32 * word + first]), hn::Set(d, static_cast<std::uint8_t>(bin)));
        bits |= hn::BitsFromMask(d, is_in_bin) << first;
      }
      planes[(bin * words + word) * block_size] = static_cast<std::uint32_t>(bits);
    }
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(sum_cells);
HWY_EXPORT(pack_bins);

constexpr std::size_t word_bits = 32;
constexpr std::uint8_t no_bin = 255;
// The largest sum, N log N, with room for rounding below 2^31.
constexpr double largest_sum = 2.1e9;

std::size_t words_for(std::ptrdiff_t rows) { return (rows + word_bits - 1) / word_bits; }

}  // namespace

BitPlanes::BitPlanes(const BinnedTable& table, std::span<const std::uint8_t> labels)
    : first_class_words_(words_for(std::ranges::count(labels, 0))),
      words_(first_class_words_ + words_for(std::ranges::count(labels, 1))),
      block_bins_((table.columns() + block_size - 1) / block_size),
      n_log_n_(std::max(labels.size() + 1, 4 * block_size)),
      alone_(block_bins_.size()) {
  const auto rows = static_cast<double>(labels.size());
  const double scale = largest_sum / (rows * std::log2(rows));
  for (std::size_t count = 1; count <= labels.size(); ++count) {
    const auto n = static_cast<double>(count);
    n_log_n_[count] = static_cast<std::int32_t>(std::lround(scale * n * std::log2(n)));
  }
  bits_per_unit_ = 1 / (scale * rows);
  whole_ = n_log_n_[labels.size()];
  fill_planes(table, labels);

  std::vector<std::uint32_t> all_rows(2 * words_);
  std::fill_n(all_rows.begin(), words_, ~0U);
  tbb::parallel_for(std::size_t{0}, alone_.size(),
                    [&](std::size_t block) { alone_[block] = sums(block, all_rows, true); });
  const double of_class = n_log_n_[std::ranges::count(labels, 0)] + n_log_n_[std::ranges::count(labels, 1)];
  for (std::size_t feature = 0; feature < table.columns(); ++feature) {
    const double plain = alone_[feature / block_size].plain[feature % block_size];
    const double with_class = alone_[feature / block_size].with_class[feature % block_size];
    features_.push_back(
        {.relevance = in_bits(with_class - plain - of_class + whole_), .entropy = in_bits(whole_ - plain)});
  }
}

void BitPlanes::fill_planes(const BinnedTable& table, std::span<const std::uint8_t> labels) {
  for (std::size_t feature = 0; feature < table.columns(); ++feature) {
    std::size_t& bins = block_bins_[feature / block_size];
    bins = std::max(bins, table.ranges(feature).size());
  }
  std::array next_bit{std::size_t{0}, first_class_words_ * word_bits};
  std::vector<std::uint32_t> bit_of_row;
  std::ranges::transform(labels, std::back_inserter(bit_of_row),
                         [&](std::uint8_t label) { return next_bit.at(label)++; });

  planes_ = Tensor::of<std::int32_t>({block_bins_.size(), std::ranges::max(block_bins_) * words_ * block_size});
  tbb::parallel_for(std::size_t{0}, block_bins_.size(), [&](std::size_t block) {
    auto* planes = reinterpret_cast<std::uint32_t*>(planes_.bytes().data()) + block * planes_.shape()[1];
    std::vector<std::uint8_t> in_order(words_ * word_bits, no_bin);
    for (std::size_t lane = 0; lane < block_size; ++lane) {
      // The last block is filled up with its last feature.
      const auto bins = table.column(std::min(block * block_size + lane, table.columns() - 1));
      const std::span places(bit_of_row);
      const std::span placed(in_order);
      for (std::size_t row = 0; row < bins.size(); ++row) {
        placed[places[row]] = bins[row];
      }
      HWY_DYNAMIC_DISPATCH(pack_bins)(in_order, block_bins_[block], planes + lane);
    }
  });
}

void BitPlanes::choose(std::size_t feature) {
  const std::size_t block = feature / block_size;
  const std::size_t lane = feature % block_size;
  std::vector<std::uint32_t> masks((block_bins_[block] + 1) / 2 * 2 * words_);
  for (std::size_t word = 0; word < block_bins_[block] * words_; ++word) {
    masks[word] = planes_of(block)[word * block_size + lane];
  }
  chosen_.push_back({.masks = std::move(masks),
                     .plain = 1.0 * alone_[block].plain[lane],
                     .with_class = 1.0 * alone_[block].with_class[lane]});
}

Estimator::Block BitPlanes::shared(std::size_t block, std::size_t chosen) const {
  const Sums joint = sums(block, chosen_[chosen].masks, false);
  Block bits{};
  for (std::size_t lane = 0; lane < block_size; ++lane) {
    bits[lane] = in_bits(whole_ + joint.plain[lane] - alone_[block].plain[lane] - chosen_[chosen].plain);
  }
  return bits;
}

Estimator::Block BitPlanes::conditional(std::size_t block, std::size_t chosen) const {
  const Sums joint = sums(block, chosen_[chosen].masks, true);
  Block bits{};
  for (std::size_t lane = 0; lane < block_size; ++lane) {
    bits[lane] =
        in_bits(chosen_[chosen].plain - chosen_[chosen].with_class + joint.with_class[lane] - joint.plain[lane]);
  }
  return bits;
}

std::span<const std::uint32_t> BitPlanes::planes_of(std::size_t block) const {
  return {reinterpret_cast<const std::uint32_t*>(planes_.slice<std::int32_t>(block).data()),
          block_bins_[block] * words_ * block_size};
}

BitPlanes::Sums BitPlanes::sums(std::size_t block, std::span<const std::uint32_t> masks, bool with_class) const {
  return HWY_DYNAMIC_DISPATCH(sum_cells)(planes_of(block), masks, with_class ? first_class_words_ : 0, words_,
                                         n_log_n_.data());
}

}  // namespace morphflow
#endif
