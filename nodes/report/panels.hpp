#pragma once

#include <functional>
#include <string>
#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

// The experiments that share a figure.
struct Panel {
  struct Member {
    // Its place on the axes that tell it from the others.
    Coordinates at;
    const Experiment* experiment;
  };

  Coordinates at{};
  std::vector<Member> members{};
};

using AxisTest = std::function<bool(const std::string& axis)>;

// Sorts the experiments that are wanted into panels by the axes that do not vary within a figure, in their own order.
std::vector<Panel> panels_of(const std::vector<Experiment>& experiments,
                             const std::function<bool(const Experiment&)>& is_wanted, const AxisTest& varies_within);

// An axis called train_COLUMN says which rows were trained on.
inline constexpr std::string_view training_axis = "train_";

// The experiment's last group pools all the others.
inline const GroupResult& pooled_result(const Experiment& experiment) { return experiment.assessment.groups.back(); }

// Coordinates in few letters, for a title or a legend: "hog, cmim2, k=100, trained on blend".
std::string short_text(const Coordinates& coordinates);

}  // namespace morphflow
