#pragma once

#include <cstdint>
#include <span>

#include "nodes/selection/binning.hpp"
#include "nodes/selection/estimator.hpp"

namespace morphflow {

// Mutual information from the counts of a binned table. The table is held as one bit per row, feature and bin, so that
// counting a joint histogram is an AND and a population count. A block's features lie side by side, one to a vector
// lane.
//
// Every entropy is log N - S / N, where S is the sum of n log n over a histogram's cells. These sums are in fixed
// point: they are then exact, whatever the order of the cells and the processor, and equal features tie exactly.
class BitPlanes final : public Estimator {
 public:
  // The work grows with the square of the bins.
  static constexpr std::size_t max_bins = 64;

  // For each feature of a block and a given variable, with and without the class.
  struct Sums {
    std::array<std::int32_t, block_size> plain;
    std::array<std::int32_t, block_size> with_class;
  };

  // Labels are 0 or 1, and both occur.
  BitPlanes(const BinnedTable& table, std::span<const std::uint8_t> labels);

  void choose(std::size_t feature) override;
  [[nodiscard]] Block shared(std::size_t block, std::size_t chosen) const override;
  [[nodiscard]] Block conditional(std::size_t block, std::size_t chosen) const override;

 private:
  struct Chosen {
    // The rows in each of its bins: bins x words.
    std::vector<std::uint32_t> masks;
    double plain;
    double with_class;
  };

  void fill_planes(const BinnedTable& table, std::span<const std::uint8_t> labels);
  [[nodiscard]] std::span<const std::uint32_t> planes_of(std::size_t block) const;
  [[nodiscard]] Sums sums(std::size_t block, std::span<const std::uint32_t> masks, bool with_class) const;
  [[nodiscard]] double in_bits(double units) const { return std::max(units, 0.0) * bits_per_unit_; }

  // The rows of class 0 come first, and those of class 1 start on a word of their own.
  std::size_t first_class_words_;
  std::size_t words_;
  std::vector<std::size_t> block_bins_;
  // Blocks x (bins x words x features).
  Tensor planes_;
  std::vector<std::int32_t> n_log_n_;
  // N log N.
  double whole_ = 0;
  double bits_per_unit_ = 0;
  // By block, given nothing.
  std::vector<Sums> alone_;
  std::vector<Chosen> chosen_;
};

}  // namespace morphflow
