#pragma once

#include <set>
#include <string>
#include <vector>

#include "nodes/evaluation/interval.hpp"
#include "nodes/evaluation/score_sheet.hpp"

namespace morphflow {

// The value of a group's column where it pools all values.
inline const std::string pooled = "all";

// What rates are given for unless the user says otherwise, as far as the trials have these columns.
inline const std::vector<std::string> usual_groups{"tool", "contributor", "attempt"};

struct GroupResult {
  // `dataset`, `tool` and the other columns that were asked for.
  Attributes group;
  ErrorRates rates;
  Resamples resamples{};
  Interval d_eer_interval{};
  // Where the group pools the tools of a test set: the one with the highest D-EER.
  std::string worst_tool{};
  double worst_tool_d_eer = NAN;
};

// What a `metrics` node publishes.
struct Assessment {
  Rows rows{};
  // Beside the rows; NaN for one that failed.
  std::vector<float> scores{};
  std::vector<GroupResult> groups{};
  // Those that were fixed beforehand: one, or one for each fold.
  std::set<float> thresholds{};
};

// Rates for each dataset; for the `union` of those that were split, if others are tested whole; and for all together
// if there are several. Within each of those, for every value of every column in `per`, and last pooled.
std::vector<GroupResult> assess(const ScoreSheet& sheet, const std::vector<std::string>& per,
                                bool with_intervals = true);

}  // namespace morphflow
