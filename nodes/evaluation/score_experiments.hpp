#pragma once

#include <functional>
#include <optional>

#include "nodes/evaluation/score_file.hpp"

namespace morphflow {

struct ScoredExperiment {
  Coordinates coordinates{};
  ScoreSheet sheet{};
  // Whether its trials are known by person or path, and not only by their place in the file.
  bool is_identified = false;
};

// Sorts a file's trials into experiments by the columns in `by`, and gives them their people. Without `by`, those are
// `detector`, and the columns before `path` if they behave as the axes of a sweep. A trial that is listed twice counts
// once, and `note` hears of it. Throws InputError if rows contradict each other.
std::vector<ScoredExperiment> experiments_in(ScoreFile file, const std::optional<std::vector<std::string>>& by,
                                             const std::function<void(const std::string&)>& note);

// Throws InputError, naming them, if the two share a person or a path.
void check_disjoint(const ScoreSheet& validation, const ScoreSheet& test);

}  // namespace morphflow
