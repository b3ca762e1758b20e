#include "nodes/selection/histograms.hpp"

#include <algorithm>
#include <cmath>

#include <hwy/cache_control.h>
#include <tbb/parallel_for.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/selection/histograms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block_size = Estimator::block_size;
constexpr std::size_t tile_bins = Histograms::tile_bins;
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

// For bins 2k and 2k + 1, the k-th 16 bytes give a 1 in the low and in the high half of a byte.
alignas(64) constexpr std::array<std::uint8_t, 64> ones = [] {
  std::array<std::uint8_t, 64> bytes{};
  for (std::size_t bin = 0; bin < tile_bins; ++bin) {
    bytes[bin / 2 * block_size + bin] = bin % 2 == 0 ? 0x01 : 0x10;
  }
  return bytes;
}();

// Bins x features, with the even bins first.
template <class Count>
struct alignas(64) Cells : std::array<Count, tile_bins * block_size> {};

// The runs hold at most 255 rows.
HWY_INLINE void count_few(const std::uint8_t* tile, std::span<const Histograms::Run> runs, Cells<std::uint8_t>& cells) {
  const hn::CappedTag<std::uint8_t, ones.size()> d;
  for (std::size_t part = 0; part < ones.size(); part += hn::Lanes(d)) {
    const auto table = hn::Load(d, &ones[part]);
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    for (const Histograms::Run& run : runs) {
      auto halves = hn::Zero(d);
      HWY_UNROLL(15)
      for (const std::uint32_t place : run) {
        halves = hn::Add(halves, hn::TableLookupBytes(table, hn::LoadDup128(d, tile + place)));
      }
      even = hn::Add(even, hn::And(halves, hn::Set(d, 0x0F)));
      odd = hn::Add(odd, hn::ShiftRight<4>(halves));
    }
    hn::Store(even, d, &cells[part]);
    hn::Store(odd, d, &cells[ones.size() + part]);
  }
}

HWY_INLINE void count(const std::uint8_t* tile, std::span<const Histograms::Run> runs, Cells<std::int32_t>& cells) {
  constexpr std::size_t most_runs = 255 / std::tuple_size_v<Histograms::Run>;
  const Tag d;
  const hn::Rebind<std::uint8_t, Tag> narrow;
  for (std::size_t first = 0; first == 0 || first < runs.size(); first += most_runs) {
    Cells<std::uint8_t> few;
    count_few(tile, runs.subspan(first, std::min(most_runs, runs.size() - first)), few);
    for (std::size_t i = 0; i < few.size(); i += hn::Lanes(d)) {
      const Counts more = hn::PromoteTo(d, hn::Load(narrow, &few[i]));
      hn::Store(first == 0 ? more : hn::Add(more, hn::Load(d, &cells[i])), d, &cells[i]);
    }
  }
}

void add_cells(std::span<const std::uint8_t> tile, const Histograms::Groups& groups, bool with_class,
               const std::int32_t* n_log_n, Histograms::Sums& sums) {
  const Tag d;
  const auto runs_of = [&](std::size_t first, std::size_t end) {
    return std::span(groups.runs).subspan(groups.starts[first], groups.starts[end] - groups.starts[first]);
  };
  // The rows are read out of order, which the processor cannot foresee, so each bin fetches a share of the next tile.
  const std::size_t share = 2 * tile.size() / (groups.starts.size() - 1);
  for (std::size_t group = 0; group + 2 < groups.starts.size(); group += 2) {
    for (std::size_t line = 0; line < share; line += 64) {
      hwy::Prefetch(tile.data() + tile.size() + group / 2 * share + line);
    }
    Cells<std::int32_t> first;
    Cells<std::int32_t> second;
    count(tile.data(), runs_of(group, group + (with_class ? 1 : 2)), first);
    if (with_class) {
      count(tile.data(), runs_of(group + 1, group + 2), second);
    }
    for (std::size_t lane = 0; lane < block_size; lane += hn::Lanes(d)) {
      Counts plain = hn::LoadU(d, &sums.plain[lane]);
      Counts by_class = hn::LoadU(d, &sums.with_class[lane]);
      for (std::size_t cell = lane; cell < first.size(); cell += block_size) {
        Counts rows = hn::Load(d, &first[cell]);
        if (with_class) {
          const Counts others = hn::Load(d, &second[cell]);
          by_class = hn::Add(by_class, hn::Add(look_up(n_log_n, rows), look_up(n_log_n, others)));
          rows = hn::Add(rows, others);
        }
        plain = hn::Add(plain, look_up(n_log_n, rows));
      }
      hn::StoreU(plain, d, &sums.plain[lane]);
      hn::StoreU(by_class, d, &sums.with_class[lane]);
    }
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(add_cells);

// The largest sum, N log N, with room for rounding below 2^31.
constexpr double largest_sum = 2.1e9;

}  // namespace

Histograms::Histograms(BinnedTable table, std::span<const std::uint8_t> labels)
    : table_(std::move(table)),
      labels_(labels.begin(), labels.end()),
      tile_counts_((table_.columns() + block_size - 1) / block_size),
      n_log_n_(std::max(labels.size() + 1, 4 * block_size)),
      alone_(tile_counts_.size()) {
  const auto rows = static_cast<double>(labels.size());
  const double scale = largest_sum / (rows * std::log2(rows));
  for (std::size_t count = 1; count <= labels.size(); ++count) {
    const auto n = static_cast<double>(count);
    n_log_n_[count] = static_cast<std::int32_t>(std::lround(scale * n * std::log2(n)));
  }
  bits_per_unit_ = 1 / (scale * rows);
  whole_ = n_log_n_[labels.size()];
  fill_tiles();

  const Groups all_rows = group_by(std::vector<std::uint8_t>(labels.size()));
  tbb::parallel_for(0UZ, alone_.size(), [&](std::size_t block) { alone_[block] = sums(block, all_rows, true); });
  const double of_class = n_log_n_[std::ranges::count(labels, 0)] + n_log_n_[std::ranges::count(labels, 1)];
  for (std::size_t feature = 0; feature < table_.columns(); ++feature) {
    const double plain = alone_[feature / block_size].plain[feature % block_size];
    const double with_class = alone_[feature / block_size].with_class[feature % block_size];
    features_.push_back(
        {.relevance = in_bits(with_class - plain - of_class + whole_), .entropy = in_bits(whole_ - plain)});
  }
}

void Histograms::fill_tiles() {
  for (std::size_t feature = 0; feature < table_.columns(); ++feature) {
    std::size_t& tiles = tile_counts_[feature / block_size];
    tiles = std::max(tiles, (table_.ranges(feature).size() + tile_bins - 1) / tile_bins);
  }
  const std::size_t rows = table_.rows();
  const std::size_t tile_size = (rows + 1) * block_size;
  // With a spare block for the last one to prefetch.
  tiles_ = Tensor::of<std::uint8_t>({tile_counts_.size() + 1, std::ranges::max(tile_counts_), tile_size});
  tbb::parallel_for(0UZ, tile_counts_.size(), [&](std::size_t block) {
    std::array<const std::uint8_t*, block_size> columns{};
    for (std::size_t lane = 0; lane < block_size; ++lane) {
      // The last block is filled up with its last feature.
      columns[lane] = table_.column(std::min(block * block_size + lane, table_.columns() - 1)).data();
    }
    std::uint8_t* next = &tiles_.values<std::uint8_t>()[block * tiles_.shape()[1] * tile_size];
    for (std::size_t lowest = 0; lowest < tile_counts_[block] * tile_bins; lowest += tile_bins) {
      for (std::size_t row = 0; row < rows; ++row) {
        next = std::ranges::transform(columns, next, [row, lowest](const std::uint8_t* bins) {
                 return std::min<std::uint8_t>(static_cast<std::uint8_t>(bins[row] - lowest), tile_bins);
               }).out;
      }
      next = std::fill_n(next, block_size, tile_bins);
    }
  });
}

Histograms::Groups Histograms::group_by(std::span<const std::uint8_t> bins) const {
  std::vector<std::vector<std::uint32_t>> places(2 * (std::ranges::max(bins) + 1));
  for (std::size_t row = 0; row < bins.size(); ++row) {
    places[2 * bins[row] + labels_[row]].push_back(static_cast<std::uint32_t>(row * block_size));
  }
  Groups groups{.runs = {}, .starts = {0}};
  for (std::span rest : places) {
    while (!rest.empty()) {
      Run& run = groups.runs.emplace_back();
      run.fill(static_cast<std::uint32_t>(bins.size() * block_size));
      const std::size_t taken = std::min(run.size(), rest.size());
      std::ranges::copy(std::exchange(rest, rest.subspan(taken)).first(taken), run.begin());
    }
    groups.starts.push_back(groups.runs.size());
  }
  return groups;
}

void Histograms::choose(std::size_t feature) {
  const Sums& alone = alone_[feature / block_size];
  chosen_.push_back({.groups = group_by(table_.column(feature)),
                     .plain = 1.0 * alone.plain[feature % block_size],
                     .with_class = 1.0 * alone.with_class[feature % block_size]});
}

Estimator::Block Histograms::shared(std::size_t block, std::size_t chosen) const {
  const Sums joint = sums(block, chosen_[chosen].groups, false);
  Block bits{};
  for (std::size_t lane = 0; lane < block_size; ++lane) {
    bits[lane] = in_bits(whole_ + joint.plain[lane] - alone_[block].plain[lane] - chosen_[chosen].plain);
  }
  return bits;
}

Estimator::Block Histograms::conditional(std::size_t block, std::size_t chosen) const {
  const Sums joint = sums(block, chosen_[chosen].groups, true);
  Block bits{};
  for (std::size_t lane = 0; lane < block_size; ++lane) {
    bits[lane] =
        in_bits(chosen_[chosen].plain - chosen_[chosen].with_class + joint.with_class[lane] - joint.plain[lane]);
  }
  return bits;
}

Histograms::Sums Histograms::sums(std::size_t block, const Groups& groups, bool with_class) const {
  const std::size_t size = tiles_.shape()[2];
  Sums sums{};
  for (std::size_t tile = 0; tile < tile_counts_[block]; ++tile) {
    HWY_DYNAMIC_DISPATCH(add_cells)(tiles_.slice<std::uint8_t>(block).subspan(tile * size, size), groups, with_class,
                                    n_log_n_.data(), sums);
  }
  return sums;
}

}  // namespace morphflow
#endif
