#pragma once

#include <vector>

#include "engine/graph/node.hpp"

namespace morphflow {

// In a trial run, cuts the rows down to its limit. Every dataset, side, class, tool and role keeps a like share, and
// the same people are preferred in each, so that what is left can still be split and paired.
void keep_sample(std::vector<Row>& rows, const Planning& planning);

}  // namespace morphflow
