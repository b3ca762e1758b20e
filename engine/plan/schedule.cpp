#include "engine/plan/schedule.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace morphflow {
namespace {

// Lays out the steps, whatever the cache holds.
class StepBuilder {
 public:
  explicit StepBuilder(Plan& plan) : plan_(plan) {}

  // Returns the step of each fit, and of each column that a pass computes.
  std::unordered_map<const Work*, std::size_t> build() {
    for (const Instance& target : plan_.targets) {
      if (target.column != nullptr) {
        step_of(*target.column);
      } else if (target.fit != nullptr) {
        step_of(*target.fit);
      }
    }
    for (const Output& output : plan_.outputs) {
      std::vector<std::size_t> after = steps_before(output);
      plan_.steps.push_back({.output = &output, .after = std::move(after)});
    }
    number_stages();
    return std::move(steps_);
  }

 private:
  std::vector<std::size_t> steps_before(const Work& work) {
    std::set<std::size_t> steps;
    std::set<const Column*> visited;
    collect_steps_before(work, steps, visited);
    for (const Fit* fit : work.values) {
      steps.insert(step_of(*fit));
    }
    return {std::from_range, steps};
  }

  void collect_steps_before(const Work& work, std::set<std::size_t>& steps, std::set<const Column*>& visited) {
    for (const Wire& wire : work.wires) {
      if (wire.column == nullptr || !visited.insert(wire.column).second) {
        continue;
      }
      if (wire.column->is_cached) {
        steps.insert(step_of(*wire.column));
      } else {
        collect_steps_before(*wire.column, steps, visited);
      }
    }
  }

  std::size_t step_of(const Fit& fit) {
    if (!steps_.contains(&fit)) {
      std::vector<std::size_t> after = steps_before(fit);
      steps_[&fit] = plan_.steps.size();
      plan_.steps.push_back({.fit = &fit, .after = std::move(after)});
    }
    return steps_.at(&fit);
  }

  // Columns that wait for the same values are fused.
  std::size_t step_of(const Column& column) {
    if (!steps_.contains(&column)) {
      const std::vector<std::size_t> after = steps_before(column);
      const auto [pass, is_new] =
          passes_.try_emplace({{std::from_range, column.values}, column.generation}, plan_.steps.size());
      Step& step = is_new ? plan_.steps.emplace_back() : plan_.steps[pass->second];
      step.pass.columns.push_back(&column);
      std::ranges::copy_if(after, std::back_inserter(step.after), [&](std::size_t other) {
        return other != pass->second && !std::ranges::contains(step.after, other);
      });
      steps_[&column] = pass->second;
    }
    return steps_.at(&column);
  }

  // Odd for passes and even for fits, and above that of every step that it waits for.
  int rank_of(Step& step) {
    if (step.stage == 0) {
      int latest = 0;
      for (const std::size_t other : step.after) {
        latest = std::max(latest, rank_of(plan_.steps[other]));
      }
      step.stage = latest + ((latest % 2 == 1) == (step.fit != nullptr) ? 1 : 2);
    }
    return step.stage;
  }

  void number_stages() {
    std::set<int> ranks;
    for (Step& step : plan_.steps) {
      if (step.output == nullptr) {
        ranks.insert(rank_of(step));
      }
    }
    for (Step& step : plan_.steps) {
      step.stage = static_cast<int>(std::distance(ranks.begin(), ranks.upper_bound(step.stage)));
    }
    plan_.stages = static_cast<int>(ranks.size());
  }

  Plan& plan_;
  std::unordered_map<const Work*, std::size_t> steps_;
  std::map<std::pair<std::set<const Fit*>, int>, std::size_t> passes_;
};

// Works back from what is asked for, and stops wherever the cache has the answer.
class Demand {
 public:
  Demand(Plan& plan, Cache& cache, std::unordered_map<const Work*, std::size_t> steps)
      : plan_(plan), cache_(cache), steps_(std::move(steps)) {}

  void propagate() {
    for (const Instance& target : plan_.targets) {
      if (target.column != nullptr) {
        take(target.rows);
        std::ranges::for_each(*target.rows, [&](const RowPtr& row) { want(*target.column, row); });
      }
    }
    for (Step& step : plan_.steps) {
      if (step.fit != nullptr) {
        std::ranges::for_each(step.fit->seen, [&](const SharedRows& rows) { take(rows); });
        step.is_cached = cached_digest(*step.fit).has_value();
        if (!step.is_cached) {
          want_inputs(*step.fit);
        }
      } else if (step.output != nullptr) {
        std::ranges::for_each(step.output->wires, [&](const Wire& wire) { take(wire.rows); });
        want_inputs(*step.output);
      }
    }
    for (Step& step : plan_.steps) {
      std::ranges::stable_sort(step.pass.items, by_parents, &Pass::Item::row);
    }
  }

 private:
  struct Wanted {
    // Unknown while a value that the column uses has yet to be fitted.
    std::optional<Digest> values;
    std::unordered_set<const Row*> rows{};
  };

  static bool by_parents(const RowPtr& a, const RowPtr& b) {
    if (a->parents.size() != b->parents.size()) {
      return a->parents.size() > b->parents.size();
    }
    const auto id = [](const RowPtr& row) { return row->id; };
    return std::ranges::lexicographical_compare(a->parents, b->parents, {}, id, id);
  }

  void take(const SharedRows& rows) {
    if (rows && taken_lists_.insert(rows.get()).second) {
      std::ranges::copy_if(*rows, std::back_inserter(plan_.rows),
                           [&](const RowPtr& row) { return taken_.insert(row.get()).second; });
    }
  }

  std::optional<Digest> values_digest(const Work& work) {
    if (!std::ranges::all_of(work.values, [&](const Fit* fit) { return cached_digest(*fit).has_value(); })) {
      return std::nullopt;
    }
    return work.values_digest([&](const Fit& fit) { return cached_digest(fit).value_or(Digest{}); });
  }

  std::optional<Digest> cached_digest(const Fit& fit) {
    if (fit.given != nullptr) {
      return fit.recipe;
    }
    if (!digests_.contains(&fit)) {
      const auto values = values_digest(fit);
      digests_[&fit] = values ? cache_.find({.recipe = fit.recipe, .rows = fit.rows, .values = *values}) : std::nullopt;
    }
    return digests_.at(&fit);
  }

  void want_inputs(const Work& work) {
    for (const Wire& wire : work.wires) {
      for (const Wire& source : wire.column != nullptr ? std::span(work.wires) : std::span<const Wire>()) {
        if (&source == &wire || source.port->has_other_rows) {
          std::ranges::for_each(*source.rows, [&](const RowPtr& row) { want(wire, row); });
        }
      }
    }
  }

  void want(const Wire& wire, const RowPtr& row) {
    if (wire.port->reads_parents) {
      std::ranges::for_each(row->parents, [&](const RowPtr& parent) { want(*wire.column, parent); });
    } else {
      want(*wire.column, row);
    }
  }

  void want(const Column& column, const RowPtr& row) {
    if (!row->failure.empty()) {
      return;
    }
    if (const auto step = steps_.find(&column); step != steps_.end()) {
      auto wanted = wanted_.find(&column);
      if (wanted == wanted_.end()) {
        wanted = wanted_.emplace(&column, Wanted{.values = values_digest(column)}).first;
      }
      auto& [values, rows] = wanted->second;
      if (!rows.insert(row.get()).second) {
        return;
      }
      if (values && cache_.find({.recipe = column.recipe, .rows = column.reads.address_of(*row), .values = *values})) {
        ++plan_.cached_rows[&column];
        return;
      }
      add_to_pass(step->second, column, row);
    }
    for (const Wire& wire : column.wires) {
      if (wire.column != nullptr) {
        want(wire, row);
      }
    }
  }

  void add_to_pass(std::size_t step, const Column& column, const RowPtr& row) {
    std::vector<Pass::Item>& items = plan_.steps[step].pass.items;
    const auto [item, is_new] = items_[step].try_emplace(row.get(), items.size());
    if (is_new) {
      items.push_back({.row = row, .columns = {}});
    }
    items[item->second].columns.push_back(&column);
  }

  Plan& plan_;
  Cache& cache_;
  std::unordered_map<const Work*, std::size_t> steps_;
  std::unordered_map<const Fit*, std::optional<Digest>> digests_;
  std::unordered_map<const Column*, Wanted> wanted_;
  std::unordered_map<std::size_t, std::unordered_map<const Row*, std::size_t>> items_;
  std::unordered_set<const Rows*> taken_lists_;
  std::unordered_set<const Row*> taken_;
};

void want_with_upstream(Plan& plan, Step& step) {
  if (!std::exchange(step.is_wanted, true)) {
    for (const std::size_t other : step.after) {
      want_with_upstream(plan, plan.steps[other]);
    }
  }
}

}  // namespace

void schedule(Plan& plan, Cache& cache) { Demand(plan, cache, StepBuilder(plan).build()).propagate(); }

void keep_share(Plan& plan, const Shard& shard) {
  if (shard.stage < 1 || shard.stage > plan.stages) {
    throw InputError("there is no stage {}: this graph has {}", shard.stage, plan.stages);
  }
  const auto is_ours = [&](const Digest& id) { return id.low % shard.count == shard.index - 1; };
  for (Step& step : plan.steps) {
    step.is_wanted = false;
    std::erase_if(step.pass.items,
                  [&](const Pass::Item& item) { return step.stage != shard.stage || !is_ours(item.row->id); });
  }
  for (Step& step : plan.steps) {
    if (step.stage == shard.stage && (step.fit != nullptr ? is_ours(step.fit->key()) : !step.pass.items.empty())) {
      want_with_upstream(plan, step);
    }
  }
}

}  // namespace morphflow
