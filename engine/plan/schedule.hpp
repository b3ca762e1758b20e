#pragma once

#include "engine/plan/plan.hpp"

namespace morphflow {

// Groups an expanded plan's work into steps and stages, and lists for each pass the rows that the cache lacks. This
// only orders the work: whoever needs an entry that turns out to be missing computes it.
void schedule(Plan& plan, Cache& cache);

// Leaves one shard's share of one stage, and the fits that it needs. Throws InputError if there is no such stage.
void keep_share(Plan& plan, const Shard& shard);

}  // namespace morphflow
