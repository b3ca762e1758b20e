#include "nodes/report/sweep_columns.hpp"

#include <algorithm>
#include <ranges>

namespace morphflow {

void add_new(Fields& names, const std::string& name) {
  if (!std::ranges::contains(names, name)) {
    names.push_back(name);
  }
}

SweepColumns::SweepColumns(const std::vector<Experiment>& experiments, Selector is_wanted) {
  for (const Experiment& experiment : experiments | std::views::filter(is_wanted)) {
    std::ranges::for_each(experiment.coordinates, [&](const auto& item) { add_new(axes_, item.first); });
  }
}

Fields SweepColumns::header(const Fields& others) const {
  Fields header;
  for (const std::string& axis : axes_) {
    header.push_back(std::ranges::contains(others, axis) ? "sweep_" + axis : axis);
  }
  header.append_range(others);
  return header;
}

Fields SweepColumns::row(const Experiment& experiment, Fields others) const {
  Fields row;
  std::ranges::transform(axes_, std::back_inserter(row),
                         [&](const std::string& axis) { return experiment.coordinates[axis]; });
  std::ranges::move(others, std::back_inserter(row));
  return row;
}

GroupColumns::GroupColumns(const std::vector<Experiment>& experiments) {
  for (const Experiment& experiment : experiments) {
    std::ranges::for_each(experiment.assessment.groups.front().group,
                          [&](const auto& item) { add_new(columns_, item.first); });
  }
}

Fields GroupColumns::header(const Fields& others) const {
  Fields header = columns_;
  header.append_range(others);
  return header;
}

Fields GroupColumns::row(const GroupResult& result, Fields others) const {
  Fields row;
  for (const std::string& column : columns_) {
    row.push_back(result.group.contains(column) ? result.group[column] : pooled);
  }
  std::ranges::move(others, std::back_inserter(row));
  return row;
}

}  // namespace morphflow
