#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nodes/audit/shortcuts.hpp"
#include "nodes/evaluation/assessment.hpp"
#include "nodes/report/figure.hpp"
#include "nodes/tables/text_table.hpp"

namespace morphflow {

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

// A node of the graph, and what it cost.
struct NodeCost {
  std::string name{};
  std::string type{};
  // By their places in the list, which are before its own.
  std::vector<std::size_t> inputs{};
  std::size_t computed = 0;
  std::size_t cached = 0;
  double seconds = 0;
};

// All that a run's tables and report are made of.
struct Results {
  std::string title{};
  std::vector<Experiment> experiments{};
  Audit audit{};
  std::vector<NamedValue> rankings{};
  std::vector<NamedValue> networks{};
  std::vector<Figure> figures{};
  std::vector<NodeCost> nodes{};
  std::vector<std::string> notes{};
  // path, node, reason
  TextTable failures{};
  // Why the results are not to be trusted, if so.
  std::string verdict{};
  bool from_drawn_faces = false;
  // Whether the user asked for photos in the report.
  bool shows_faces = false;
  // Names and their values, for whoever wants to repeat the run.
  Attributes provenance{};
};

}  // namespace morphflow
