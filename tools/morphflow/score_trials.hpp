#pragma once

#include "tools/morphflow/commands.hpp"

namespace morphflow {

// The photos that `morphflow score` is given, or their pairs, with their files identified. Throws InputError.
Rows trials_to_score(const ScoreArguments& arguments, bool wants_pairs);

}  // namespace morphflow
