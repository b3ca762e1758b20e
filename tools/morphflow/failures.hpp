#pragma once

#include "engine/run/ledger.hpp"
#include "nodes/tables/text_table.hpp"

// The photos that failed, and whether they are too many.
namespace morphflow {

TextTable failure_table(const Ledger& ledger);

// The first few, on standard error.
void say_failures(const TextTable& failures);

// Why the rest of the rows cannot stand for the corpus. Empty if they can.
std::string judge_failures(const Plan& plan, const Ledger& ledger);

}  // namespace morphflow
