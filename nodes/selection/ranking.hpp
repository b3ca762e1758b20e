#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/data/layout.hpp"

namespace morphflow {

struct Value;

// Features in the order of their worth.
struct Ranking {
  static constexpr std::string_view type = "ranking";

  std::string method{};
  // Indices into the features, best first; beside each, its score when it was picked and what it stands for.
  std::vector<std::int32_t> order{};
  std::vector<double> scores{};
  std::vector<Entry> entries{};

  // The first `count` features by their scores, from the highest. Ties go to the lower index.
  static Ranking by_score(std::string method, const std::vector<double>& scores, std::size_t count);

  // Fills in the entries from the layout of the features.
  [[nodiscard]] Value to_value(const Layout& features) const;
  static Ranking from(const Value& value);

  // Before it is fitted, a ranking is known by its features and by how many of them it will list.
  static Layout describe(Layout features, std::size_t count);
  static bool is_described_by(const Layout& layout) { return layout.shape.size() == 2; }
  static std::size_t count_in(const Layout& description) { return description.shape[1]; }
};

}  // namespace morphflow
