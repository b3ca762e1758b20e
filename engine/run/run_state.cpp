#include "engine/run/run_state.hpp"

#include <algorithm>

namespace morphflow {

void RunState::check_interrupt() const {
  if (abandoned_ || (interrupt_ != nullptr && *interrupt_)) {
    throw Interrupted();
  }
}

std::optional<Cell> RunState::load(const Key& key) {
  if (const auto bytes = cache_.get(key)) {
    return decode_cell(*bytes);
  }
  const std::scoped_lock lock(mutex_);
  const auto found = passing_failures_.find(key);
  return found == passing_failures_.end() ? std::nullopt : std::optional(found->second);
}

void RunState::store(const Key& key, const Cell& cell) {
  if (cell.failure && cell.failure->may_pass) {
    const std::scoped_lock lock(mutex_);
    passing_failures_[key] = cell;
  } else {
    cache_.put(key, encode(cell));
  }
}

std::optional<FitRecord> RunState::load(const Fit& fit) {
  if (fit.given != nullptr) {
    settle(fit, {.digest = fit.recipe, .not_in_cache = fit.given->value});
    return FitRecord{.value = fit.given->value};
  }
  const auto bytes = cache_.get(key_of(fit));
  if (!bytes) {
    return std::nullopt;
  }
  settle(fit, {.digest = Digest::of(*bytes)});
  return decode_fit(*bytes);
}

void RunState::store(const Fit& fit, const FitRecord& record) {
  const std::string bytes = encode(record);
  if (std::ranges::any_of(record.lost, [](const LostRow& lost) { return lost.failure.may_pass; })) {
    settle(fit, {.digest = Digest::of(bytes), .not_in_cache = record.value});
  } else {
    settle(fit, {.digest = cache_.put(key_of(fit), bytes)});
  }
}

Digest RunState::values_digest(const Work& work) const {
  return work.values_digest([&](const Fit& fit) { return settled(fit).digest; });
}

std::shared_ptr<const Value> RunState::value_of(const Fit& fit) const {
  const auto [digest, not_in_cache] = settled(fit);
  if (not_in_cache) {
    return not_in_cache;
  }
  const Key key = key_of(fit);
  if (const auto bytes = cache_.get(key); bytes && cache_.find(key) == digest) {
    return decode_fit(*bytes).value;
  }
  const FitRecord record = refit_(fit);
  const std::string bytes = encode(record);
  if (Digest::of(bytes) != digest) {
    throw RunError("the cache lost '{}' during the run, and it came out otherwise this time; run again", fit.label());
  }
  cache_.put(key, bytes);
  return record.value;
}

Key RunState::key_of(const Fit& fit) const {
  return {.recipe = fit.recipe, .rows = fit.rows, .values = values_digest(fit)};
}

RunState::Settled RunState::settled(const Fit& fit) const {
  const std::scoped_lock lock(mutex_);
  return fits_.at(&fit);
}

void RunState::settle(const Fit& fit, Settled settled) {
  const std::scoped_lock lock(mutex_);
  fits_[&fit] = std::move(settled);
}

}  // namespace morphflow
