#pragma once

#include <filesystem>
#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

// Writes failures.csv, and whichever of scores.csv, the other tables, report.html and its figures there is
// content for. Returns their names.
std::vector<std::filesystem::path> write_results(const Results& results, const std::filesystem::path& folder);

}  // namespace morphflow
