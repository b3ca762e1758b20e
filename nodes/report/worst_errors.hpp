#pragma once

#include "nodes/report/results.hpp"

namespace morphflow {

struct WorstErrors {
  TextTable table{};
  // Beside its rows.
  Rows rows{};
};

// For each experiment, the five bona fide rows that score highest and the five morphs that score lowest.
WorstErrors worst_errors(const std::vector<Experiment>& experiments);

// A small JPEG of the row's photo, or of a pair's document, in base64. It is empty if there is no file to read.
std::string thumbnail_of(const Row& row);

}  // namespace morphflow
