#include "tools/morphflow/failures.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include <boost/algorithm/string/erase.hpp>

#include "nodes/degrade/example.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

// A run fails when more than this share of a class, tool or dataset fails, and more than this many photos.
constexpr double max_failed_share = 0.05;
constexpr std::size_t max_failed_count = 3;
constexpr std::size_t max_failures_shown = 5;

// A bad photo counts once, however many training examples it took with it.
std::vector<FailedRow> failed_trials(const Ledger& ledger) {
  std::vector<FailedRow> failures = ledger.failures();
  const auto examples =
      std::ranges::stable_partition(failures, [](const FailedRow& it) { return !is_example(*it.row); });
  const std::vector<FailedRow> of_examples(std::from_range, examples);
  failures.erase(examples.begin(), examples.end());
  std::unordered_set<RowPtr> known(std::from_range, failures | std::views::transform(&FailedRow::row));
  for (FailedRow failure : of_examples) {
    failure.row = failure.row->parents.front();
    boost::erase_first(failure.reason, "parent 1: ");
    if (known.insert(failure.row).second) {
      failures.push_back(std::move(failure));
    }
  }
  std::ranges::stable_sort(failures, {}, [](const FailedRow& failure) { return failure.row->name(); });
  return failures;
}

}  // namespace

std::string judge_failures(const Plan& plan, const Ledger& ledger) {
  const std::vector<FailedRow> failures = failed_trials(ledger);
  Rows rows = plan.rows;
  std::erase_if(rows, [](const RowPtr& row) { return is_example(*row); });
  std::unordered_set<const Row*> failed;
  std::ranges::for_each(failures, [&](const FailedRow& failure) { failed.insert(failure.row.get()); });
  const auto has_failed = [&](const RowPtr& row) { return failed.contains(row.get()); };
  for (const char* column : {"label", "tool", "dataset"}) {
    std::map<std::string, std::pair<std::size_t, std::size_t>> counts;
    for (const RowPtr& row : failed.size() > max_failed_count ? rows : Rows()) {
      auto& [lost, all] = counts[(*row)[column]];
      lost += has_failed(row) || std::ranges::any_of(row->parents, has_failed) ? 1 : 0;
      ++all;
    }
    for (const auto& [value, count] : counts) {
      const auto [lost, all] = count;
      if (!value.empty() && lost > max_failed_count &&
          static_cast<double>(lost) > max_failed_share * static_cast<double>(all)) {
        return fmt::format("{} of the {} rows with the {} '{}' failed, which is more than {} %", lost, all, column,
                           value, 100 * max_failed_share);
      }
    }
  }
  return {};
}

TextTable failure_table(const Ledger& ledger) {
  TextTable table{.header = {"path", "node", "reason"}};
  for (const auto& [row, node, reason] : failed_trials(ledger)) {
    table.rows.push_back({row->name(), node, reason});
  }
  return table;
}

void say_failures(const TextTable& failures) {
  if (!failures.rows.empty()) {
    say(fmt::format("{} failed:", failures.rows.size()));
  }
  for (const Fields& failure : failures.rows | std::views::take(max_failures_shown)) {
    say(fmt::format("  {} ({}): {}", failure[0], failure[1], failure[2]));
  }
  if (failures.rows.size() > max_failures_shown) {
    say("  ...");
  }
}

}  // namespace morphflow
