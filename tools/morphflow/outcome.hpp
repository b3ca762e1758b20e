#pragma once

#include "engine/run/runner.hpp"
#include "nodes/report/results.hpp"

namespace morphflow {

// What is known of a run even if it stopped early: its notes, failures and provenance.
Results gather_failures(const Plan& plan, const Ledger& ledger, const std::string& command);

// Adds the experiments and rankings of a run that finished, writes its detectors, and judges its failures.
void gather_findings(const Plan& plan, Runner& runner, Results& results);

}  // namespace morphflow
