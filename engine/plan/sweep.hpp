#pragma once

#include <cstddef>
#include <vector>

#include "engine/data/row.hpp"

namespace morphflow {

// One choice from each of several lists of instances, whose coordinates agree.
struct Combination {
  Coordinates coordinates{};
  std::vector<std::size_t> picks{};
};

// Extends each combination by every option that agrees with it on the axes that both have, in the order of both.
// Throws InputError past `max_sweep_points`.
std::vector<Combination> join(const std::vector<Combination>& combinations, const std::vector<Coordinates>& options);

// The same coordinates in the order of their names, for comparing.
Coordinates sorted(const Coordinates& coordinates);

}  // namespace morphflow
