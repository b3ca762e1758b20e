#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/report/panels.hpp"
#include "nodes/report/render.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

struct Matrix {
  std::string title{};
  std::string caveat{};
  std::vector<std::string> columns{};
  nlohmann::json rows = nlohmann::json::array();

  [[nodiscard]] std::string svg() const {
    return render("matrix.svg", {{"title", title}, {"caveat", caveat}, {"columns", columns}, {"rows", rows}});
  }
};

nlohmann::json cell_of(double rate) {
  constexpr double darkest = 0.8;
  if (std::isnan(rate)) {
    return {{"text", ""}, {"shade", 0}};
  }
  return {{"text", fmt::format("{:.1f}", 100 * rate)},
          {"shade", fmt::format("{:.2f}", darkest * std::min(2 * rate, 1.0))}};
}

// The groups that differ from the pooled one in this column alone.
std::vector<const GroupResult*> results_along(const Experiment& experiment, const std::string& column) {
  std::vector<const GroupResult*> results;
  for (const GroupResult& result : experiment.assessment.groups) {
    Attributes others = result.group;
    others.set(column, pooled_result(experiment).group[column]);
    if (others == pooled_result(experiment).group) {
      results.push_back(&result);
    }
  }
  return results;
}

bool was_trained_on(const std::string& training, const std::string& value) {
  return training.starts_with(all_but) ? training.substr(all_but.size()) != value
                                       : training == value || training == pooled;
}

Matrix matrix_of(const Panel& panel, const std::string& axis) {
  const std::string column = axis.substr(training_axis.size());
  Matrix matrix{.title = short_text(panel.at)};
  for (const GroupResult* result : results_along(*panel.members.front().experiment, column)) {
    matrix.columns.push_back(result->group[column]);
  }
  for (const auto& [at, experiment] : panel.members) {
    std::vector<double> rates(matrix.columns.size(), NAN);
    std::vector<double> unseen;
    for (const GroupResult* result : results_along(*experiment, column)) {
      const std::string& value = result->group[column];
      if (const auto found = std::ranges::find(matrix.columns, value); found != matrix.columns.end()) {
        rates[found - matrix.columns.begin()] = result->rates.d_eer;
      }
      if (value != pooled && !was_trained_on(at[axis], value)) {
        unseen.push_back(result->rates.d_eer);
      }
    }
    rates.push_back(std::ranges::fold_left(unseen, 0.0, std::plus()) / static_cast<double>(unseen.size()));
    std::vector<nlohmann::json> cells;
    std::ranges::transform(rates, std::back_inserter(cells), cell_of);
    matrix.rows.push_back({{"name", at[axis]}, {"cells", cells}});
  }
  matrix.columns.emplace_back("unseen");
  return matrix;
}

}  // namespace

Section matrix_section(const Results& results) {
  Section section{
      .name = "matrix",
      .title = "D-EER by training and test set",
      .caption =
          "In percent; darker is worse. The last column is the mean over the test sets that a row was not trained on."};
  std::set<std::string> axes;
  for (const Experiment& experiment : results.experiments) {
    for (const auto& [axis, value] : experiment.coordinates) {
      if (axis.starts_with(training_axis) &&
          pooled_result(experiment).group.contains(axis.substr(training_axis.size()))) {
        axes.insert(axis);
      }
    }
  }
  for (const std::string& axis : axes) {
    const auto is_wanted = [&](const Experiment& experiment) {
      return !experiment.is_candidate && experiment.coordinates.contains(axis);
    };
    for (const Panel& panel :
         panels_of(results.experiments, is_wanted, [&](const std::string& other) { return other == axis; })) {
      section.add(matrix_of(panel, axis), results);
    }
  }
  return section;
}

}  // namespace morphflow
