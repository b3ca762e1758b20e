#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nodes/selection/binning.hpp"

namespace morphflow {

// A binned table as one bit per row, feature and bin, so that counting a joint histogram is an AND and a population
// count. Features lie side by side in blocks, one to a vector lane.
//
// Every entropy is log N - S / N, where S is the sum of n log n over a histogram's cells. These sums are in fixed
// point: they are then exact, whatever the order of the cells and the processor, and equal features tie exactly.
class BitPlanes {
 public:
  static constexpr std::size_t block_size = 16;

  // For each feature f of a block and a given variable s, with the class c.
  struct Sums {
    std::array<std::int32_t, block_size> with_given;
    std::array<std::int32_t, block_size> with_given_and_class;
  };

  // The rows in each bin of one variable: bins x words.
  using Variable = std::vector<std::uint32_t>;

  // Labels are 0 or 1.
  BitPlanes(const BinnedTable& table, std::span<const std::uint8_t> labels);

  [[nodiscard]] std::size_t blocks() const { return block_bins_.size(); }
  [[nodiscard]] Variable variable(std::size_t feature) const;
  // The variable that has all rows in one bin.
  [[nodiscard]] Variable constant() const { return Variable(words_, ~0U); }

  [[nodiscard]] Sums sums(std::size_t block, const Variable& given) const;

  [[nodiscard]] std::int32_t n_log_n(std::size_t count) const { return n_log_n_[count]; }
  // What a sum, or a difference of sums, comes to in bits per row.
  [[nodiscard]] double bits_per_unit() const { return bits_per_unit_; }

 private:
  [[nodiscard]] const std::uint32_t* planes_of(std::size_t block) const;

  // The rows of class 0 come first, and those of class 1 start on a word of their own.
  std::size_t first_class_words_;
  std::size_t words_;
  std::size_t bins_ = 1;
  std::vector<std::size_t> block_bins_;
  // Blocks x bins x words x features.
  Tensor planes_;
  std::vector<std::int32_t> n_log_n_;
  double bits_per_unit_ = 0;
};

}  // namespace morphflow
