#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/data/row.hpp"
#include "engine/data/tensor.hpp"

namespace morphflow {

struct FeatureFile {
  // Trials without ids.
  std::vector<Row> rows{};
  std::vector<std::string> names{};
  // Rows x names. An empty cell is NaN.
  Tensor data{};
};

// Reads an exported HDF5 file, or a CSV file in which every column that is not a manifest column is a feature. Throws
// InputError.
FeatureFile read_feature_file(const std::filesystem::path& path);

}  // namespace morphflow
