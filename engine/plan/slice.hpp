#pragma once

#include <functional>
#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "engine/plan/work.hpp"

namespace morphflow {

// The maps that lead to one column, with each fit replaced by its value. It runs on new rows with no training data.
struct Slice {
  // The names under which graph() has its source and the column.
  static constexpr std::string_view input = "input";
  static constexpr std::string_view output = "output";

  // The body of a graph's `nodes`, as JSON, without the source.
  std::string nodes;
  // For PlanOptions::fitted.
  std::map<std::string, FittedValue> fitted;

  // `more` is JSON that adds the node `input`, and whatever is to be done with `output`. Throws InputError if
  // `nodes` has one that slice_at() would have refused.
  [[nodiscard]] Graph graph(const nlohmann::json& more) const;
};

using ValueSource = std::function<std::shared_ptr<const Value>(const Fit&)>;

// What only augments is left out, and so are parameters that change no result. Throws InputError if one of the maps
// runs a command, reads a file that a parameter names, or depends on a list of rows.
Slice slice_at(const Column& column, const ValueSource& value_of);

}  // namespace morphflow
