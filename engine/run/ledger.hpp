#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/cache/records.hpp"
#include "engine/plan/plan.hpp"

namespace morphflow {

// Rows for a map, and fits for a fit. Merged work counts for the first node that asked for it.
struct NodeTally {
  std::size_t computed = 0;
  std::size_t cached = 0;
  std::size_t failed = 0;
  // Summed over threads.
  double seconds = 0;
};

struct FailedRow {
  RowPtr row;
  std::string node;
  std::string reason;
};

// Counts what a run does. It is thread-safe.
class Ledger {
 public:
  using Clock = std::chrono::steady_clock;

  // One call of a node.
  struct Span {
    const Work* work;
    std::size_t count;
    int thread;
    Clock::time_point start;
    Clock::time_point end;
  };

  explicit Ledger(const Plan& plan, bool keeps_spans = false);

  // For work that ends now. The time that it spent waiting for other nodes is theirs.
  void count_computed(const Work& work, std::size_t count, Clock::time_point start, Clock::duration waiting = {});
  void count_cached(const Work& work, std::size_t count);
  // Hearing of a failure again changes nothing.
  void report(const RowPtr& row, const Failure& failure);

  [[nodiscard]] std::map<std::string, NodeTally> tallies() const;
  // In the order of the rows' names.
  [[nodiscard]] std::vector<FailedRow> failures() const;
  // For after the run.
  [[nodiscard]] const std::deque<Span>& spans() const { return spans_; }

 private:
  struct Counters {
    std::atomic<std::size_t> computed;
    std::atomic<std::size_t> cached;
    std::atomic<Clock::rep> ticks;
  };

  const Plan& plan_;
  std::unordered_map<const GraphNode*, Counters> counters_;
  std::unordered_map<Digest, std::string> column_names_;
  mutable std::mutex mutex_;
  std::map<std::pair<const Row*, std::string>, FailedRow> failures_;
  bool keeps_spans_;
  std::deque<Span> spans_;
};

}  // namespace morphflow
