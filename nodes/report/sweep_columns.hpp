#pragma once

#include <functional>
#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

using Selector = bool (*)(const Experiment&);

inline bool everything(const Experiment& /*experiment*/) { return true; }
inline bool is_final(const Experiment& experiment) { return !experiment.is_candidate; }

// The first columns of a table: every axis that some experiment has.
class SweepColumns {
 public:
  explicit SweepColumns(const std::vector<Experiment>& experiments, Selector is_wanted = everything);

  // An axis gives way to a column of the same name.
  [[nodiscard]] Fields header(const Fields& others) const;
  [[nodiscard]] Fields row(const Experiment& experiment, Fields others) const;

 private:
  Fields axes_;
};

// The columns that tell the groups of an experiment apart: `dataset`, `tool`, and any others.
class GroupColumns {
 public:
  explicit GroupColumns(const std::vector<Experiment>& experiments);

  [[nodiscard]] Fields header(const Fields& others) const;
  [[nodiscard]] Fields row(const GroupResult& result, Fields others) const;

 private:
  Fields columns_;
};

void add_new(Fields& names, const std::string& name);

}  // namespace morphflow
