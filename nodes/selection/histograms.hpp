#pragma once

#include <cstdint>
#include <span>

#include "nodes/learning/binning.hpp"
#include "nodes/selection/estimator.hpp"

namespace morphflow {

// Mutual information from the joint histograms of a binned table. A row of a block is 16 bytes, one for each feature.
// One byte shuffle turns it into a 1 in the 4-bit counter of each feature's bin, so counting costs a shuffle and an
// addition for each row.
//
// Every entropy is log N - S / N, where S is the sum of n log n over a histogram's cells. These sums are in fixed
// point: they are then exact, whatever the order of the cells and the processor, and equal features tie exactly.
class Histograms final : public Estimator {
 public:
  // The work grows with the square of the bins.
  static constexpr std::size_t max_bins = 64;
  // A tile is a block's rows, with this many of the bins told apart.
  static constexpr std::size_t tile_bins = 8;

  // For each feature of a block and a given variable, with and without the class.
  struct Sums {
    std::array<std::int32_t, block_size> plain;
    std::array<std::int32_t, block_size> with_class;
  };

  // Places of rows in a tile: as many as a 4-bit counter can take, filled up with that of a row that is in no bin.
  using Run = std::array<std::uint32_t, 15>;
  // The rows, grouped by a variable's bin and then by class.
  struct Groups {
    std::vector<Run> runs;
    // Where each group's runs start, and where the last one's end.
    std::vector<std::size_t> starts;
  };

  // Labels are 0 or 1, and both occur.
  Histograms(BinnedTable table, std::span<const std::uint8_t> labels);

  void choose(std::size_t feature) override;
  [[nodiscard]] Block shared(std::size_t block, std::size_t chosen) const override;
  [[nodiscard]] Block conditional(std::size_t block, std::size_t chosen) const override;

 private:
  struct Chosen {
    Groups groups;
    double plain;
    double with_class;
  };

  void fill_tiles();
  [[nodiscard]] Groups group_by(std::span<const std::uint8_t> bins) const;
  [[nodiscard]] Sums sums(std::size_t block, const Groups& groups, bool with_class) const;
  [[nodiscard]] double in_bits(double units) const { return std::max(units, 0.0) * bits_per_unit_; }

  BinnedTable table_;
  std::vector<std::uint8_t> labels_;
  // By block.
  std::vector<std::size_t> tile_counts_;
  // Blocks x tiles x ((rows + 1) x features).
  Tensor tiles_;
  std::vector<std::int32_t> n_log_n_;
  // N log N.
  double whole_ = 0;
  double bits_per_unit_ = 0;
  // By block, given nothing.
  std::vector<Sums> alone_;
  std::vector<Chosen> chosen_;
};

}  // namespace morphflow
