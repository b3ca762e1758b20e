#include "nodes/report/audit_summary.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/ranges.h>

#include "nodes/report/panels.hpp"
#include "nodes/report/rate_tables.hpp"
#include "nodes/report/sweep_columns.hpp"

namespace morphflow {
namespace {

// The tool's own group, or else that of the whole dataset.
const GroupResult* result_for(const Experiment& experiment, const std::string& dataset, const std::string& tool) {
  for (const std::string& value : {tool, pooled}) {
    Attributes group = pooled_result(experiment).group;
    group.set("dataset", dataset);
    group.set("tool", value);
    const auto& groups = experiment.assessment.groups;
    if (const auto found = std::ranges::find(groups, group, &GroupResult::group); found != groups.end()) {
      return std::isnan(found->rates.d_eer) ? nullptr : &*found;
    }
  }
  return nullptr;
}

std::string best_detector(const std::vector<Experiment>& experiments, const std::string& dataset,
                          const std::string& tool) {
  std::string text = "No detector is tested there.";
  double lowest = INFINITY;
  for (const Experiment& experiment : experiments | std::views::filter(is_final)) {
    if (const GroupResult* result = result_for(experiment, dataset, tool);
        result != nullptr && result->rates.d_eer < lowest) {
      lowest = result->rates.d_eer;
      const std::string name = short_text(experiment.coordinates);
      text = fmt::format("The {} has {} %.", name.empty() ? "detector" : fmt::format("best detector ({})", name),
                         percent_text(lowest, 1));
    }
  }
  return text;
}

}  // namespace

TextTable audit_table(const Audit& audit) {
  TextTable table{
      .header = {"dataset", "tool", "clue", "flagged", "n_bonafide", "n_morph", "d_eer", "d_eer_low", "d_eer_high"},
      .figure_columns = 5};
  for (const Shortcut& one : audit) {
    const char* flagged = one.is_flagged() ? "yes" : "no";
    table.rows.push_back({one.dataset, one.tool, one.clue, std::isnan(one.d_eer) ? "untested" : flagged,
                          std::to_string(one.bona_fide), std::to_string(one.morphs), percent_text(one.d_eer, 1),
                          percent_text(one.interval.low, 1), percent_text(one.interval.high, 1)});
  }
  return table;
}

std::vector<std::string> shortcut_warnings(const Results& results) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> clues;
  for (const Shortcut& one : results.audit | std::views::filter(&Shortcut::is_flagged)) {
    clues[{one.dataset, one.tool}].push_back(fmt::format("{} % ({}) from the {}", percent_text(one.d_eer, 1),
                                                         interval_text(one.interval),
                                                         one.clue == "size" ? "file size" : one.clue));
  }
  std::vector<std::string> warnings;
  for (const auto& [place, found] : clues) {
    const auto& [dataset, tool] = place;
    warnings.push_back(fmt::format("Shortcut in {}{}: without the face, the D-EER is {}. {}", dataset,
                                   tool.empty() ? "" : ", " + tool, fmt::join(found, " and "),
                                   best_detector(results.experiments, dataset, tool)));
  }
  return warnings;
}

}  // namespace morphflow
