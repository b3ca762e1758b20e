#include <ranges>

#include "nodes/corpus/trial.hpp"
#include "nodes/report/histogram_chart.hpp"
#include "nodes/report/panels.hpp"
#include "nodes/report/sections.hpp"
#include "nodes/report/sweep_columns.hpp"

namespace morphflow {

Section score_section(const Results& results) {
  Section section{.name = "scores",
                  .title = "Score histograms",
                  .caption = "On all test rows together. Each class has an area of 1."};
  for (const Experiment& experiment : results.experiments | std::views::filter(is_final)) {
    const Assessment& assessment = experiment.assessment;
    std::array<std::vector<double>, 2> by_class;
    for (std::size_t i = 0; i < assessment.rows.size(); ++i) {
      if (std::isfinite(assessment.scores[i])) {
        by_class.at(is_morph(*assessment.rows[i]) ? 1 : 0).push_back(assessment.scores[i]);
      }
    }
    if (!by_class[0].empty() && !by_class[1].empty()) {
      Chart chart = histogram_chart(by_class, "Score");
      chart.title = short_text(experiment.coordinates);
      section.add(std::move(chart), results);
    }
  }
  return section;
}

}  // namespace morphflow
