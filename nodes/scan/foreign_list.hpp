#pragma once

#include "nodes/scan/scan.hpp"

namespace morphflow {

// A manifest's lines with words for labels, and with the paths that its files have on this machine. Below a root, each
// path loses the first folders without which most of the files are found. Throws InputError.
Scan read_foreign_list(const ScanOptions& options);

}  // namespace morphflow
