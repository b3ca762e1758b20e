#pragma once

#include <string>

#include "engine/run/ledger.hpp"
#include "nodes/report/results.hpp"
#include "tools/morphflow/results_folder.hpp"

namespace morphflow {

struct WrittenFiles {
  // The tables, the report and its figures.
  ResultsFolder::Names results{};
  // What the graph's own nodes wrote.
  ResultsFolder::Names outputs{};
};

// The text of run.json; docs/results.md gives the format.
std::string run_record(const Plan& plan, const Ledger& ledger, const Results& results, const WrittenFiles& files,
                       int threads, double seconds);

}  // namespace morphflow
