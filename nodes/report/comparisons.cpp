#include "nodes/report/comparisons.hpp"

#include <algorithm>

#include "nodes/report/panels.hpp"
#include "nodes/report/sweep_columns.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_all_against_all = 12;

bool is_detector(const Experiment& experiment) {
  return is_final(experiment) && experiment.coordinates.contains("detector");
}

bool is_whole_test_set(const GroupResult& result) {
  return std::ranges::all_of(result.group,
                             [](const auto& item) { return item.first == "dataset" || item.second == pooled; });
}

void compare(const Experiment& first, const Experiment& second, const SweepColumns& sweep, TextTable& table) {
  for (const GroupResult& own : first.assessment.groups | std::views::filter(is_whole_test_set)) {
    const auto other = std::ranges::find(second.assessment.groups, own.group, &GroupResult::group);
    if (other == second.assessment.groups.end()) {
      continue;
    }
    if (const PairedTest test = paired_test(own.resamples, other->resamples); !std::isnan(test.p_value)) {
      Fields fields{second.coordinates["detector"], own.group["dataset"]};
      for (const double rate : {own.rates.d_eer, other->rates.d_eer, own.rates.d_eer - other->rates.d_eer,
                                test.difference.low, test.difference.high}) {
        fields.push_back(percent_text(rate, 2));
      }
      fields.push_back(fmt::format("{:.3f}", test.p_value));
      table.rows.push_back(sweep.row(first, std::move(fields)));
    }
  }
}

}  // namespace

TextTable comparisons_table(const std::vector<Experiment>& experiments) {
  const SweepColumns sweep(experiments, is_detector);
  TextTable table{.header = sweep.header({"versus", "dataset", "d_eer", "d_eer_versus", "difference", "difference_low",
                                          "difference_high", "p_value"}),
                  .figure_columns = 6};
  for (const Panel& panel :
       panels_of(experiments, is_detector, [](const std::string& axis) { return axis == "detector"; })) {
    const std::size_t count = panel.members.size();
    for (std::size_t first = 0; first < (count > max_all_against_all ? 1 : count); ++first) {
      for (std::size_t second = first + 1; second < count; ++second) {
        compare(*panel.members[first].experiment, *panel.members[second].experiment, sweep, table);
      }
    }
  }
  return table;
}

}  // namespace morphflow
