#include "nodes/report/rate_tables.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "engine/data/files.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/report/sweep_columns.hpp"

namespace morphflow {
namespace {

// A table's last columns in one row, with their names.
using Figures = Attributes;

// A row per experiment and group: the sweep's columns, the group's, and then those that `figures_of` gives.
TextTable table_by_group(const std::vector<Experiment>& experiments, Selector is_wanted,
                         const std::function<Figures(const Experiment&, const GroupResult&)>& figures_of) {
  const SweepColumns sweep(experiments, is_wanted);
  const GroupColumns groups(experiments);
  TextTable table;
  for (const Experiment& experiment : experiments | std::views::filter(is_wanted)) {
    for (const GroupResult& result : experiment.assessment.groups) {
      const Figures figures = figures_of(experiment, result);
      const auto names = std::views::keys(figures);
      const auto values = std::views::values(figures);
      if (table.rows.empty()) {
        table.header = sweep.header(groups.header({std::from_range, names}));
        table.figure_columns = names.size();
      }
      table.rows.push_back(sweep.row(experiment, groups.row(result, {std::from_range, values})));
    }
  }
  return table;
}

bool has_thresholds(const std::vector<Experiment>& experiments) {
  return std::ranges::any_of(experiments, [](const Experiment& one) { return !one.assessment.thresholds.empty(); });
}

OperatingPoint at_threshold(const Experiment& experiment, const GroupResult& result) {
  return experiment.assessment.thresholds.empty() ? OperatingPoint{NAN, NAN} : result.rates.at_fixed_threshold;
}

// Adds the rates at fixed rates, and returns the names of those that the trials are too few for.
Fields add_fixed_rates(const ErrorRates& rates, Figures& figures) {
  Fields unsupported;
  const auto add = [&](const char* prefix, const auto& values, std::size_t trials) {
    for (std::size_t i = 0; i < fixed_rates.size(); ++i) {
      const std::string name = fmt::format("{}_{}", prefix, fixed_rates.at(i));
      figures.set(name, percent_text(values.at(i), 4));
      if (!std::isnan(values.at(i)) && !can_support(trials, fixed_rates.at(i))) {
        unsupported.push_back(name);
      }
    }
  };
  add("bpcer_at_apcer", rates.bpcer_at_apcer, rates.morphs);
  add("apcer_at_bpcer", rates.apcer_at_bpcer, rates.bona_fide);
  return unsupported;
}

}  // namespace

std::string interval_text(const Interval& interval) {
  return std::isnan(interval.low) ? "" : percent_text(interval.low, 1) + " to " + percent_text(interval.high, 1);
}

TextTable metrics_table(const std::vector<Experiment>& experiments) {
  const bool with_thresholds = has_thresholds(experiments);
  return table_by_group(experiments, everything, [&](const Experiment& experiment, const GroupResult& result) {
    const ErrorRates& rates = result.rates;
    Figures figures{{"n_bonafide", std::to_string(rates.bona_fide)},
                    {"n_morph", std::to_string(rates.morphs)},
                    {"n_failed_bonafide", std::to_string(rates.failed_bona_fide)},
                    {"n_failed_morph", std::to_string(rates.failed_morphs)}};
    const auto add = [&](const char* name, double rate) { figures.set(name, percent_text(rate, 4)); };
    add("d_eer", rates.d_eer);
    add("d_eer_low", result.d_eer_interval.low);
    add("d_eer_high", result.d_eer_interval.high);
    add("d_eer_worst", rates.d_eer_worst);
    const Fields unsupported = add_fixed_rates(rates, figures);
    add("accuracy", rates.accuracy);
    add("auc", rates.auc);
    if (with_thresholds) {
      figures.set("threshold", fmt::to_string(fmt::join(experiment.assessment.thresholds, " ")));
      add("apcer_at_threshold", at_threshold(experiment, result).apcer);
      add("bpcer_at_threshold", at_threshold(experiment, result).bpcer);
    }
    figures.set("worst_tool", result.worst_tool);
    add("worst_tool_d_eer", result.worst_tool_d_eer);
    figures.set("unsupported", fmt::to_string(fmt::join(unsupported, " ")));
    return figures;
  });
}

TextTable summary_table(const std::vector<Experiment>& experiments) {
  const bool with_thresholds = has_thresholds(experiments);
  bool has_marks = false;
  TextTable table = table_by_group(experiments, is_final, [&](const Experiment& experiment, const GroupResult& result) {
    const ErrorRates& rates = result.rates;
    Figures figures{{"bona fide", std::to_string(rates.bona_fide)},
                    {"morphs", std::to_string(rates.morphs)},
                    {"failed", std::to_string(rates.failed_bona_fide + rates.failed_morphs)},
                    {"D-EER", percent_text(rates.d_eer, 1)},
                    {"95 % interval", interval_text(result.d_eer_interval)},
                    {"worst tool", percent_text(result.worst_tool_d_eer, 1)}};
    for (std::size_t i = fixed_rates.size(); i-- > 0;) {
      const bool is_marked = !std::isnan(rates.d_eer) && !can_support(rates.morphs, fixed_rates.at(i));
      figures.set(fmt::format("BPCER{}", 100 / fixed_rates.at(i)),
                  (is_marked ? "*" : "") + percent_text(rates.bpcer_at_apcer.at(i), 1));
      has_marks |= is_marked;
    }
    figures.set("AUC", percent_text(rates.auc, 1));
    if (with_thresholds) {
      figures.set("fixed APCER", percent_text(at_threshold(experiment, result).apcer, 1));
      figures.set("fixed BPCER", percent_text(at_threshold(experiment, result).bpcer, 1));
    }
    return figures;
  });
  table.footnote = fmt::format("Rates are in percent.{}", has_marks ? " * Too few morphs to support this rate." : "");
  return table;
}

TextTable choices_table(const std::vector<Experiment>& experiments) {
  const Selector was_chosen = [](const Experiment& experiment) { return !experiment.choices.empty(); };
  return table_by_group(experiments, was_chosen, [&](const Experiment& chosen, const GroupResult& result) {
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
    const auto choices = chosen.choices | std::views::transform(&Coordinates::text);
    return Figures{{"chosen_on_validation", fmt::to_string(fmt::join(choices, " / "))},
                   {"d_eer", percent_text(result.rates.d_eer, 2)},
                   {"best_on_test", best.text()},
                   {"d_eer_optimistic", percent_text(lowest, 2)}};
  });
}

void write_scores(const std::filesystem::path& path, const std::vector<Experiment>& experiments) {
  // What stands before `path` is how `morphflow metrics` knows the sweep's columns.
  Fields attributes{"path"};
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
