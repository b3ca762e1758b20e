#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

namespace morphflow {

// A table of finite numbers with each column cut into bins of about equal counts. Equal values always share a bin, and
// a column with no more distinct values than bins keeps them all apart.
class BinnedTable {
 public:
  static constexpr std::size_t max_bins = 256;

  // The least and the greatest value in a bin.
  struct Range {
    float low;
    float high;
  };

  BinnedTable(const Tensor& table, std::size_t bins);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return ranges_.size(); }
  [[nodiscard]] std::span<const std::uint8_t> column(std::size_t index) const {
    return bins_.slice<std::uint8_t>(index);
  }
  // One for each bin that the column has, in rising order.
  [[nodiscard]] const std::vector<Range>& ranges(std::size_t column) const { return ranges_[column]; }

 private:
  void cut(std::size_t column, std::span<const float> values, std::size_t bins);

  std::size_t rows_;
  Tensor bins_;
  std::vector<std::vector<Range>> ranges_;
};

}  // namespace morphflow
