#pragma once

#include "nodes/report/results.hpp"

namespace morphflow {

// The content of audit.csv.
TextTable audit_table(const Audit& audit);

// A sentence for each dataset and tool with a flagged shortcut, beside the best detector's D-EER there.
std::vector<std::string> shortcut_warnings(const Results& results);

}  // namespace morphflow
