#include "nodes/report/results.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/ranges.h>

#include "engine/data/files.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

void add_new(Fields& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) {
    names.push_back(name);
  }
}

using Selector = bool (*)(const Experiment&);

bool everything(const Experiment& /*experiment*/) { return true; }

// The first columns of a table: every axis that some experiment has.
class SweepColumns {
 public:
  explicit SweepColumns(const std::vector<Experiment>& experiments, Selector is_wanted = everything) {
    for (const Experiment& experiment : experiments | std::views::filter(is_wanted)) {
      std::ranges::for_each(experiment.coordinates, [&](const auto& item) { add_new(axes_, item.first); });
    }
  }

  // An axis gives way to a column of the same name.
  [[nodiscard]] Fields header(const Fields& others) const {
    Fields header;
    for (const std::string& axis : axes_) {
      header.push_back(std::ranges::count(others, axis) > 0 ? "sweep_" + axis : axis);
    }
    header.insert(header.end(), others.begin(), others.end());
    return header;
  }

  [[nodiscard]] Fields row(const Experiment& experiment, Fields others) const {
    Fields row;
    std::ranges::transform(axes_, std::back_inserter(row),
                           [&](const std::string& axis) { return experiment.coordinates[axis]; });
    std::ranges::move(others, std::back_inserter(row));
    return row;
  }

 private:
  Fields axes_;
};

// A row per experiment and group: the sweep's columns, the group's, and then those that `figures` gives.
TextTable table_by_group(const std::vector<Experiment>& experiments, Selector is_wanted, const Fields& names,
                         const std::function<Fields(const Experiment&, const GroupResult&)>& figures) {
  Fields columns;
  for (const Experiment& experiment : experiments) {
    std::ranges::for_each(experiment.assessment.groups.front().group,
                          [&](const auto& item) { add_new(columns, item.first); });
  }
  const SweepColumns sweep(experiments, is_wanted);
  TextTable table{.header = sweep.header(columns), .figure_columns = names.size()};
  table.header.insert(table.header.end(), names.begin(), names.end());
  for (const Experiment& experiment : experiments | std::views::filter(is_wanted)) {
    for (const GroupResult& result : experiment.assessment.groups) {
      Fields fields;
      for (const std::string& column : columns) {
        fields.push_back(result.group.contains(column) ? result.group[column] : pooled);
      }
      std::ranges::move(figures(experiment, result), std::back_inserter(fields));
      table.rows.push_back(sweep.row(experiment, std::move(fields)));
    }
  }
  return table;
}

std::string percent(double rate, int decimals) {
  return std::isnan(rate) ? "" : fmt::format("{:.{}f}", 100 * rate, decimals);
}

}  // namespace

std::string TextTable::csv() const {
  return std::accumulate(rows.begin(), rows.end(), csv_line(header),
                         [](std::string text, const Fields& row) { return std::move(text) + csv_line(row); });
}

TextTable metrics_table(const std::vector<Experiment>& experiments) {
  Fields names{"n_bonafide", "n_morph",   "n_failed_bonafide", "n_failed_morph",
               "d_eer",      "d_eer_low", "d_eer_high",        "d_eer_worst"};
  for (const char* name : {"bpcer_at_apcer", "apcer_at_bpcer"}) {
    std::ranges::for_each(fixed_rates, [&](int rate) { names.push_back(fmt::format("{}_{}", name, rate)); });
  }
  names.emplace_back("accuracy");
  return table_by_group(experiments, everything, names, [](const Experiment&, const GroupResult& result) {
    const ErrorRates& rates = result.rates;
    Fields fields;
    for (const std::size_t count : {rates.bona_fide, rates.morphs, rates.failed_bona_fide, rates.failed_morphs}) {
      fields.push_back(std::to_string(count));
    }
    const auto add = [&](double rate) { fields.push_back(percent(rate, 4)); };
    std::ranges::for_each(
        std::array{rates.d_eer, result.d_eer_interval.low, result.d_eer_interval.high, rates.d_eer_worst}, add);
    std::ranges::for_each(rates.bpcer_at_apcer, add);
    std::ranges::for_each(rates.apcer_at_bpcer, add);
    add(rates.accuracy);
    return fields;
  });
}

TextTable summary_table(const std::vector<Experiment>& experiments) {
  const Fields names{"bona fide", "morphs", "failed", "D-EER %", "95 % interval", "BPCER10 %", "BPCER20 %"};
  const Selector is_final = [](const Experiment& experiment) { return !experiment.is_candidate; };
  return table_by_group(experiments, is_final, names, [](const Experiment&, const GroupResult& result) {
    const auto& [group, rates, interval] = result;
    return Fields{std::to_string(rates.bona_fide),
                  std::to_string(rates.morphs),
                  std::to_string(rates.failed_bona_fide + rates.failed_morphs),
                  percent(rates.d_eer, 1),
                  std::isnan(interval.low) ? "" : percent(interval.low, 1) + " - " + percent(interval.high, 1),
                  percent(rates.bpcer_at_apcer[2], 1),
                  percent(rates.bpcer_at_apcer[1], 1)};
  });
}

TextTable choices_table(const std::vector<Experiment>& experiments) {
  const Selector was_chosen = [](const Experiment& experiment) { return !experiment.choices.empty(); };
  const Fields names{"chosen_on_validation", "d_eer", "best_on_test", "d_eer_optimistic"};
  return table_by_group(experiments, was_chosen, names, [&](const Experiment& chosen, const GroupResult& result) {
    double lowest = NAN;
    Coordinates best;
    for (const std::size_t candidate : chosen.candidates) {
      const auto& groups = experiments[candidate].assessment.groups;
      const auto same = std::ranges::find(groups, result.group, &GroupResult::group);
      if (same != groups.end() && (std::isnan(lowest) || same->rates.d_eer < lowest)) {
        lowest = same->rates.d_eer;
        for (const auto& [axis, value] : chosen.choices.front()) {
          best.set(axis, experiments[candidate].coordinates[axis]);
        }
      }
    }
    return Fields{fmt::to_string(fmt::join(chosen.choices | std::views::transform(&Coordinates::text), " / ")),
                  percent(result.rates.d_eer, 2), best.text(), percent(lowest, 2)};
  });
}

void write_scores(const std::filesystem::path& path, const std::vector<Experiment>& experiments) {
  Fields attributes;
  for (const Experiment& experiment : experiments) {
    std::ranges::for_each(attribute_names(experiment.assessment.rows),
                          [&](const auto& name) { add_new(attributes, name); });
  }
  Fields names = attributes;
  std::ranges::replace(names, std::string("score"), std::string("manifest_score"));
  names.emplace_back("score");
  const SweepColumns sweep(experiments);
  TextFile file(path);
  file.add(csv_line(sweep.header(names)));
  for (const Experiment& experiment : experiments) {
    const Assessment& assessment = experiment.assessment;
    for (std::size_t i = 0; i < assessment.rows.size(); ++i) {
      if (!std::isnan(assessment.scores[i])) {
        Fields fields = sweep.row(experiment, values_of(*assessment.rows[i], attributes));
        fields.push_back(fmt::to_string(assessment.scores[i]));
        file.add(csv_line(fields));
      }
    }
  }
  file.close();
}

}  // namespace morphflow
