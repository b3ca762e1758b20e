#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/graph/node.hpp"
#include "nodes/evaluation/interval.hpp"

// Detectors that never see the face. If one of them can tell a corpus's classes apart, so can any other detector, and
// for reasons that have nothing to do with morphing.
namespace morphflow {

struct Shortcut {
  // A clue is flagged if its whole interval lies below this D-EER.
  static constexpr double flagged_below = 0.4;

  std::string dataset{};
  std::string tool{};
  // What the names of its features start with.
  std::string clue{};
  // Those that were tested.
  std::size_t bona_fide = 0;
  std::size_t morphs = 0;
  double d_eer = NAN;
  Interval interval{};

  [[nodiscard]] bool is_flagged() const { return interval.high < flagged_below; }
};

using Audit = std::vector<Shortcut>;

// For each dataset, tool and clue: a forest on that clue's features, cross-validated by person. A clue is the part of a
// feature's name before the first underscore. `between_forests` may throw.
Audit find_shortcuts(const Table& traits, const std::vector<std::string>& names,
                     const std::function<void()>& between_forests);

Value to_value(const Audit& audit);
Audit audit_from(const Value& value);

}  // namespace morphflow
