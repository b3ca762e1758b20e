#pragma once

#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include "engine/data/tensor.hpp"

namespace morphflow {

// One thing fitted to a set of rows: a ranking, a model, a table. It holds data only, never code.
struct Value {
  std::string type{};
  int version = 1;
  std::map<std::string, Tensor> arrays{};
  nlohmann::json details = nlohmann::json::object();

  bool operator==(const Value&) const = default;
};

}  // namespace morphflow
