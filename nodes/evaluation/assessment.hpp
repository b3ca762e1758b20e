#pragma once

#include <string>
#include <vector>

#include "engine/graph/node.hpp"
#include "nodes/evaluation/interval.hpp"

namespace morphflow {

// The value of a group's column where it pools all values.
inline const std::string pooled = "all";

struct GroupResult {
  // `dataset`, `tool` and the other columns that were asked for.
  Attributes group;
  ErrorRates rates;
  Interval d_eer_interval;
};

// What a `metrics` node publishes.
struct Assessment {
  Rows rows{};
  // Beside the rows; NaN for one that failed.
  std::vector<float> scores{};
  std::vector<GroupResult> groups{};
};

// Rates for each dataset; for the `union` of those that were split, if others are tested whole; and for all together
// if there are several. Within each of those, pooled and for every value
// of every column in `per`.
std::vector<GroupResult> assess(const Rows& rows, const std::vector<float>& scores,
                                const std::vector<std::string>& per);

// One per row of the input, and NaN for those that failed.
std::vector<float> read_scores(Reader& reader, const Input& input);

// Failures have a NaN score.
std::vector<Trial> trials_of(const Rows& rows, const std::vector<float>& scores);

}  // namespace morphflow
