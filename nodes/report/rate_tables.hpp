#pragma once

#include <filesystem>
#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

// The content of metrics.csv.
TextTable metrics_table(const std::vector<Experiment>& experiments);
// Its main columns, for people to read.
TextTable summary_table(const std::vector<Experiment>& experiments);
// The content of choices.csv: each choice and its D-EER, beside the candidate that did best on the test rows.
TextTable choices_table(const std::vector<Experiment>& experiments);

// "12.0 to 30.1", in percent.
std::string interval_text(const Interval& interval);

void write_scores(const std::filesystem::path& path, const std::vector<Experiment>& experiments);

}  // namespace morphflow
