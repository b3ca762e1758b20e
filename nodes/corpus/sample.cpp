#include "nodes/corpus/sample.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// People draw lots, and a row's turn comes with that of the last of its people.
std::pair<Digest, Digest> turn_of(const Row& row) {
  const Digest own = digest_of(row["path"], row["live"]);
  Digest last = row.people.empty() ? own : Digest();
  for (const Person& person : row.people) {
    last = std::max(last, Digest::of(person.subject));
  }
  return {last, own};
}

}  // namespace

void keep_sample(std::vector<Row>& rows, const Planning& planning) {
  const std::size_t limit = planning.row_limit().value_or(rows.size());
  if (rows.size() <= limit) {
    return;
  }
  std::map<std::vector<std::string>, std::vector<std::pair<std::pair<Digest, Digest>, std::size_t>>> groups;
  for (const auto [index, row] : std::views::enumerate(rows)) {
    groups[values_of(row, {"dataset", "split", "label", "tool", "role"})].emplace_back(turn_of(row), index);
  }
  // By their places in their groups.
  std::vector<std::pair<std::size_t, std::size_t>> queue;
  for (auto& members : std::views::values(groups)) {
    std::ranges::sort(members);
    queue.append_range(std::views::enumerate(std::views::values(members)));
  }
  std::ranges::stable_sort(queue, {}, &decltype(queue)::value_type::first);
  std::vector<Row> kept;
  for (const std::size_t index : queue | std::views::values | std::views::take(limit)) {
    kept.push_back(std::move(rows[index]));
  }
  rows = std::move(kept);
}

}  // namespace morphflow
