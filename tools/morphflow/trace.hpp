#pragma once

#include <filesystem>

#include "engine/run/ledger.hpp"

namespace morphflow {

// A timeline in the Trace Event format, which Perfetto opens: planning, and then each call of a node on its thread.
void write_trace(const std::filesystem::path& path, const Ledger& ledger, Ledger::Clock::time_point start,
                 Ledger::Clock::time_point planned);

}  // namespace morphflow
