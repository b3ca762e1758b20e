#include <algorithm>

#include "engine/graph/diagnostic.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/score_experiments.hpp"
#include "nodes/report/comparisons.hpp"
#include "nodes/report/rate_tables.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

using Scored = std::vector<ScoredExperiment>;

Texts column_names(const Texts& asked) {
  Texts names;
  std::ranges::transform(asked, std::back_inserter(names), column_name);
  return names;
}

class Scoring {
 public:
  explicit Scoring(const MetricsArguments& arguments)
      : arguments_(arguments), per_(column_names(arguments.per)), by_(column_names(arguments.by)), asked_(per_) {
    asked_.append_range(by_);
  }

  [[nodiscard]] std::vector<Experiment> assess_all() const {
    Scored tests = read_tests();
    const Scored validations = arguments_.validation.empty() ? Scored() : read(arguments_.validation);
    if (arguments_.compares) {
      check_paired(tests);
    }
    if (arguments_.with_intervals && tests.front().sheet.column("subject").is_blank()) {
      say("No people are named, so the intervals take the trials to be independent, and may be too narrow.");
    }
    std::vector<Experiment> experiments;
    for (ScoredExperiment& test : tests) {
      check_classes(test.sheet);
      Assessment assessment;
      if (const auto threshold = threshold_for(test, validations)) {
        std::ranges::for_each(test.sheet.trials,
                              [&](Trial& trial) { trial.is_called_morph = trial.score >= *threshold; });
        assessment.thresholds = {static_cast<float>(sign() * *threshold)};
      }
      assessment.groups = assess(test.sheet, per_.empty() ? usual_groups : per_, arguments_.with_intervals);
      // The accuracy is at a score of 0.5, which means nothing once the scores are turned round.
      for (GroupResult& result : assessment.groups) {
        result.rates.accuracy = sign() > 0 ? result.rates.accuracy : NAN;
      }
      experiments.push_back({.coordinates = test.coordinates, .assessment = std::move(assessment)});
    }
    return experiments;
  }

 private:
  [[nodiscard]] double sign() const { return arguments_.higher == "bonafide" ? -1 : 1; }

  [[nodiscard]] Scored read(const std::filesystem::path& path) const {
    return experiments_of(read_score_file(path, arguments_.morph_label, asked_));
  }

  [[nodiscard]] Scored experiments_of(ScoreFile file) const {
    if (file.header.empty() && arguments_.higher.empty()) {
      throw InputError("which class scores higher in {}? Say --higher morph or --higher bonafide", file.name);
    }
    for (const std::string& name : asked_) {
      if (!file.sheet.columns.contains(name)) {
        throw InputError("{} has no column '{}'; {}", file.name, name, suggest(name, file.header));
      }
    }
    std::ranges::for_each(file.sheet.trials, [factor = sign()](Trial& trial) { trial.score *= factor; });
    return experiments_in(std::move(file), by_.empty() ? std::nullopt : std::optional(by_), say);
  }

  // Several files are as many detectors.
  [[nodiscard]] Scored read_tests() const {
    if (arguments_.files.empty()) {
      return experiments_of(read_score_lists(arguments_.bona_fide, arguments_.morphs));
    }
    const Texts names = dataset_names(arguments_.files);
    Scored all;
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (ScoredExperiment& experiment : read(arguments_.files[i])) {
        if (const std::string own = experiment.coordinates["detector"]; names.size() > 1) {
          experiment.coordinates.set("detector", own.empty() ? names[i] : names[i] + "/" + own);
        }
        all.push_back(std::move(experiment));
      }
    }
    return all;
  }

  static void check_paired(const Scored& tests) {
    for (const ScoredExperiment& test : tests) {
      const ScoredExperiment& first = tests.front();
      const bool are_in_step =
          std::ranges::equal(test.sheet.trials, first.sheet.trials, {}, &Trial::is_morph, &Trial::is_morph);
      if (test.is_identified != first.is_identified || (!test.is_identified && !are_in_step)) {
        throw InputError(
            "to be compared, scores need a `subject` or `path` column, or the same trials in the same order");
      }
    }
  }

  [[nodiscard]] std::optional<double> threshold_for(const ScoredExperiment& test, const Scored& validations) const {
    if (validations.empty()) {
      return arguments_.threshold ? std::optional(sign() * *arguments_.threshold) : std::nullopt;
    }
    const auto own = std::ranges::find(validations, test.coordinates, &ScoredExperiment::coordinates);
    if (own == validations.end()) {
      throw InputError("{} has no scores for the experiment '{}'", arguments_.validation.string(),
                       test.coordinates.text());
    }
    check_disjoint(own->sheet, test.sheet);
    const ErrorRates rates = error_rates(own->sheet.trials);
    if (rates.curve.empty()) {
      throw InputError("{} needs scores of both classes", arguments_.validation.string());
    }
    return point_at(rates.curve, arguments_.target).threshold;
  }

  const MetricsArguments& arguments_;
  Texts per_;
  Texts by_;
  Texts asked_;
};

}  // namespace

void metrics_command(const MetricsArguments& arguments) {
  if (arguments.files.empty() == arguments.bona_fide.empty()) {
    throw InputError("give either a file of scores, or --bonafide and --morph");
  }
  const std::vector<Experiment> experiments = Scoring(arguments).assess_all();
  const auto is_inverted = [](const Experiment& experiment) {
    return experiment.assessment.groups.back().rates.auc < 0.5;
  };
  if (arguments.higher.empty() && std::ranges::all_of(experiments, is_inverted)) {
    say("These scores do worse than chance. If a higher one means bona fide, add --higher bonafide.");
  }
  std::string format = arguments.format;
  if (format.empty()) {
    format = is_terminal(stdout) ? "text" : "csv";
  }
  TextTable table = format == "csv" ? metrics_table(experiments) : summary_table(experiments);
  if (arguments.compares) {
    table = comparisons_table(experiments);
    if (table.rows.empty()) {
      throw InputError("there is nothing to compare: give two files, or one with a `detector` column");
    }
  }
  if (format == "text" || format == "csv") {
    fmt::print("{}", format == "text" ? aligned(table) : table.csv());
  } else {
    fmt::print("{}", format == "latex" ? table.latex() : table.markdown());
  }
}

}  // namespace morphflow
