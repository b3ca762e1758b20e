#include "engine/run/ledger.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include <unistd.h>

namespace morphflow {

Ledger::Ledger(const Plan& plan, bool keeps_spans) : plan_(plan), keeps_spans_(keeps_spans) {
  for (const GraphNode& node : plan.graph->nodes) {
    counters_.try_emplace(&node);
  }
  for (const Column& column : plan.columns) {
    column_names_[column.recipe] = column.name();
  }
  for (const auto& [column, demand] : plan.demands) {
    count_cached(*column, demand.cached);
  }
  for (const RowPtr& row : plan.rows) {
    if (!row->failure.empty()) {
      report(row, {.reason = row->failure});
    }
  }
}

void Ledger::count_computed(const Work& work, std::size_t count, Clock::time_point start, Clock::duration waiting) {
  const Clock::time_point end = Clock::now();
  Counters& counters = counters_.at(work.declared);
  counters.computed.fetch_add(count, std::memory_order_relaxed);
  counters.ticks.fetch_add((end - start - waiting).count(), std::memory_order_relaxed);
  if (keeps_spans_) {
    const std::scoped_lock lock(mutex_);
    spans_.push_back({.work = &work, .count = count, .thread = gettid(), .start = start, .end = end});
  }
}

void Ledger::count_cached(const Work& work, std::size_t count) { counters_.at(work.declared).cached += count; }

void Ledger::report(const RowPtr& row, const Failure& failure) {
  std::string node;
  if (const auto column = column_names_.find(failure.column); column != column_names_.end()) {
    node = column->second;
  } else if (const auto maker = plan_.failed_by.find(row.get()); maker != plan_.failed_by.end()) {
    node = maker->second;
  }
  const std::scoped_lock lock(mutex_);
  failures_.try_emplace({row.get(), node}, FailedRow{.row = row, .node = node, .reason = failure.reason});
}

std::map<std::string, NodeTally> Ledger::tallies() const {
  std::map<std::string, NodeTally> tallies;
  for (const auto& [node, counters] : counters_) {
    tallies[node->name] = {.computed = counters.computed,
                           .cached = counters.cached,
                           .seconds = std::chrono::duration<double>(Clock::duration(counters.ticks)).count()};
  }
  for (const FailedRow& failure : failures()) {
    ++tallies[failure.node].failed;
  }
  return tallies;
}

std::vector<FailedRow> Ledger::failures() const {
  const std::scoped_lock lock(mutex_);
  const auto all = std::views::values(failures_);
  std::vector<FailedRow> failures(all.begin(), all.end());
  std::ranges::sort(failures, {},
                    [](const FailedRow& failure) { return std::tuple(failure.row->name(), failure.node); });
  return failures;
}

}  // namespace morphflow
