#pragma once

#include <string>
#include <vector>

#include "nodes/tables/csv.hpp"

namespace morphflow {

// In every form, its text stays text.
struct TextTable {
  Fields header{};
  std::vector<Fields> rows{};
  // How many of the last columns hold numbers.
  std::size_t figure_columns = 0;
  // What its readers should be told below it. CSV has no place for that.
  std::string footnote{};

  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string markdown() const;
  // A tabular with the rules of the booktabs package.
  [[nodiscard]] std::string latex() const;
};

// A share in percent; empty for NaN.
std::string percent_text(double rate, int decimals);

}  // namespace morphflow
