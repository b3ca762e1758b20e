#pragma once

#include "engine/data/digest.hpp"
#include "nodes/classifiers/forest.hpp"
#include "nodes/learning/binning.hpp"

namespace morphflow {

// One tree of a forest, with its root first.
std::vector<Forest::Node> grow_tree(const BinnedTable& table, std::span<const std::uint8_t> labels,
                                    const ForestOptions& options, const Digest& seed);

}  // namespace morphflow
