#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "engine/cache/records.hpp"
#include "engine/plan/plan.hpp"
#include "engine/run/ledger.hpp"

namespace morphflow {

// What the tasks of one run share: the cache, the values fitted so far and the counts. It is thread-safe.
class RunState {
 public:
  // Makes a fit again, should the cache lose its value during the run.
  using Refit = std::function<FitRecord(const Fit&)>;

  RunState(const Plan& plan, Cache& cache, Refit refit, const std::atomic<bool>* interrupt, bool keeps_spans)
      : cache_(cache), refit_(std::move(refit)), ledger_(plan, keeps_spans), interrupt_(interrupt) {}

  Ledger& ledger() { return ledger_; }

  // Throws Interrupted if the user wants to stop, or another task has failed.
  void check_interrupt() const;
  void abandon() { abandoned_ = true; }

  // A failure that may pass is remembered for this run only, so that all who ask for the row get the same answer.
  std::optional<Cell> load(const Key& key);
  void store(const Key& key, const Cell& cell);

  // Looks for the fit in the cache. If it is there, its value can be had from now on.
  std::optional<FitRecord> load(const Fit& fit);
  // A fit that lost rows to a fault that may pass is kept for this run only.
  void store(const Fit& fit, const FitRecord& record);

  // These need the fits in question to have been loaded or stored.
  [[nodiscard]] Key key_of(const Fit& fit) const;
  [[nodiscard]] Digest values_digest(const Work& work) const;
  [[nodiscard]] std::shared_ptr<const Value> value_of(const Fit& fit) const;

 private:
  // Values are read again when they are needed, since a sweep's models need not fit in memory together.
  struct Settled {
    Digest digest;
    std::shared_ptr<const Value> not_in_cache{};
  };

  [[nodiscard]] Settled settled(const Fit& fit) const;
  void settle(const Fit& fit, Settled settled);

  Cache& cache_;
  Refit refit_;
  Ledger ledger_;
  const std::atomic<bool>* interrupt_;
  std::atomic<bool> abandoned_ = false;
  mutable std::mutex mutex_;
  std::unordered_map<const Fit*, Settled> fits_;
  std::map<Key, Cell> passing_failures_;
};

}  // namespace morphflow
