#pragma once

#include "engine/data/row.hpp"

namespace morphflow {

// The origin of a row that the `examples` node copied from its parent.
struct Example final : Origin {};

inline bool is_example(const Row& row) { return dynamic_cast<const Example*>(row.origin.get()) != nullptr; }

}  // namespace morphflow
