#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "nodes/evaluation/assessment.hpp"
#include "nodes/report/figure.hpp"
#include "nodes/tables/csv.hpp"

namespace morphflow {

struct Value;

// One point of a sweep that reached a `metrics` node.
struct Experiment {
  Coordinates coordinates;
  Assessment assessment;
  // If its scores come from a `choose` node: what that chose, once per fold; and its own place on the axes.
  std::vector<Coordinates> choices{};
  Coordinates chosen_at{};
  // The indices of the experiments that it was chosen among, where those were tested too.
  std::vector<std::size_t> candidates{};
  // Whether it is one of those. Summaries leave it out.
  bool is_candidate = false;
};

// A value that a run fitted or found in the cache.
struct NamedValue {
  std::string label;
  std::shared_ptr<const Value> value;
};

struct TextTable {
  Fields header{};
  std::vector<Fields> rows{};
  // How many of the last columns hold numbers.
  std::size_t figure_columns = 0;

  [[nodiscard]] std::string csv() const;
};

// All that a run's tables and report are made of.
struct Results {
  std::string title{};
  std::vector<Experiment> experiments{};
  std::vector<NamedValue> rankings{};
  std::vector<NamedValue> networks{};
  std::vector<Figure> figures{};
  std::vector<std::string> notes{};
  // path, node, reason
  TextTable failures{};
  // Why the results are not to be trusted, if so.
  std::string verdict{};
  bool from_drawn_faces = false;
  // Names and their values, for whoever wants to repeat the run.
  Attributes provenance{};
};

// The content of metrics.csv.
TextTable metrics_table(const std::vector<Experiment>& experiments);
// Its main columns, for people to read.
TextTable summary_table(const std::vector<Experiment>& experiments);
// The content of choices.csv: each choice and its D-EER, beside the candidate that did best on the test rows.
TextTable choices_table(const std::vector<Experiment>& experiments);

void write_scores(const std::filesystem::path& path, const std::vector<Experiment>& experiments);

}  // namespace morphflow
