#pragma once

#include <span>
#include <vector>

#include "engine/data/tensor.hpp"

namespace morphflow {

struct Normals {
  // What a constant column gets, so that ratios stay finite. Float32 features are never spread this little.
  static constexpr double least_variance = 1e-60;

  std::vector<double> means{};
  std::vector<double> variances{};
};

// The normal that fits each column best, over some rows of the table.
Normals fit_normals(const Tensor& table, std::span<const std::size_t> rows);

// The F of a one-way analysis of variance between two groups of these sizes, for each column.
std::vector<double> f_statistics(const Normals& first, std::size_t first_rows, const Normals& second,
                                 std::size_t second_rows);

}  // namespace morphflow
