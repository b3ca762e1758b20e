#pragma once

#include "engine/plan/work.hpp"

namespace morphflow {

// Sets the work's recipe, reads and values from its node and wires. Throws InputError if a dependency is missing.
void write_recipe(Work& work);

}  // namespace morphflow
