#pragma once

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include <nlohmann/json_fwd.hpp>

#include "engine/data/row.hpp"

namespace morphflow {

// The people and original rows behind something that was fitted.
class Footprint {
 public:
  Footprint() = default;
  explicit Footprint(const Rows& rows) { add(rows); }

  // People are stored as digests, so the JSON names nobody.
  static Footprint from_json(const nlohmann::json& json);
  [[nodiscard]] nlohmann::json to_json() const;

  void add(const Rows& rows);
  void merge(const Footprint& other);

  // What the row has in common with these rows, if anything: "person 007" or "the content of a.jpg".
  [[nodiscard]] std::optional<std::string> shared_with(const Row& row) const;

 private:
  void add(const Row& row);

  std::unordered_map<Digest, std::set<std::string>> populations_by_subject_;
  std::unordered_set<Digest> originals_;
};

}  // namespace morphflow
