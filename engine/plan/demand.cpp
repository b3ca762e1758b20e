#include "engine/plan/demand.hpp"

#include <algorithm>
#include <ranges>

#include <boost/unordered/unordered_flat_set.hpp>

namespace morphflow {
namespace {

using Lists = std::vector<SharedRows>;

void add_once(Lists& lists, const SharedRows& rows) {
  if (rows && !rows->empty() && !std::ranges::contains(lists, rows)) {
    lists.push_back(rows);
  }
}

class DemandFinder {
 public:
  DemandFinder(Plan& plan, Cache& cache, const StepIndex& steps, RowLists& lists)
      : plan_(plan), cache_(cache), steps_(steps), lists_(lists) {}

  void find() {
    for (const Instance& target : plan_.targets) {
      if (target.column != nullptr) {
        add_once(taken_, target.rows);
        add_once(asked_[target.column], target.rows);
      }
    }
    std::ranges::for_each(plan_.steps, [&](Step& step) { ask_for_inputs(step); });
    // Each column comes before those that it is made from, so all that is asked of it is known by then.
    for (const Column& column : std::views::reverse(plan_.columns)) {
      if (const auto asked = asked_.extract(&column); asked && !asked.mapped().empty()) {
        meet(column, lists_.unite(asked.mapped()));
      }
    }
    for (const auto& [step, missing] : missing_by_step_) {
      plan_.steps[step].pass.rows = lists_.by_parents(lists_.unite(missing));
    }
    boost::unordered_flat_set<const Row*> seen;
    for (const SharedRows& rows : taken_) {
      std::ranges::copy_if(*rows, std::back_inserter(plan_.rows),
                           [&](const RowPtr& row) { return seen.insert(row.get()).second; });
    }
  }

 private:
  void ask_for_inputs(Step& step) {
    if (step.fit != nullptr) {
      std::ranges::for_each(step.fit->seen, [&](const SharedRows& rows) { add_once(taken_, rows); });
      step.is_cached = cached_digest(*step.fit).has_value();
      if (!step.is_cached) {
        ask_for_inputs(*step.fit);
      }
    } else if (step.output != nullptr) {
      std::ranges::for_each(step.output->wires, [&](const Wire& wire) { add_once(taken_, wire.rows); });
      ask_for_inputs(*step.output);
    }
  }

  void ask_for_inputs(const Work& work) {
    for (const Wire& wire : work.wires) {
      ask(wire, wire.rows);
    }
    for (const Wire& beside : work.wires) {
      if (beside.port->has_other_rows) {
        std::ranges::for_each(work.wires, [&](const Wire& wire) { ask(wire, beside.rows); });
      }
    }
  }

  void ask(const Wire& wire, const SharedRows& rows) {
    if (wire.column != nullptr) {
      add_once(asked_[wire.column], wire.port->reads_parents ? lists_.parents_of(rows) : rows);
    }
  }

  void meet(const Column& column, const SharedRows& rows) {
    const auto step = steps_.find(&column);
    const SharedRows missing = step == steps_.end() ? rows : not_cached(column, rows);
    plan_.demands[&column] = {.cached = rows->size() - missing->size(), .missing = missing};
    if (step != steps_.end()) {
      add_once(missing_by_step_[step->second], missing);
    }
    std::ranges::for_each(column.wires, [&](const Wire& wire) { ask(wire, missing); });
  }

  SharedRows not_cached(const Column& column, const SharedRows& rows) {
    const std::optional<Digest> values = values_digest(column);
    if (!values || !cache_.has_any(column.recipe)) {
      return rows;
    }
    Rows missing;
    std::ranges::copy_if(*rows, std::back_inserter(missing),
                         [&](const RowPtr& row) { return !cache_.find(column.key_of(*row, *values)); });
    return lists_.share(std::move(missing));
  }

  // Unknown while a value that the work uses has yet to be fitted.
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

  Plan& plan_;
  Cache& cache_;
  const StepIndex& steps_;
  RowLists& lists_;
  std::unordered_map<const Fit*, std::optional<Digest>> digests_;
  std::unordered_map<const Column*, Lists> asked_;
  std::map<std::size_t, Lists> missing_by_step_;
  Lists taken_;
};

}  // namespace

void find_demand(Plan& plan, Cache& cache, const StepIndex& steps, RowLists& lists) {
  DemandFinder(plan, cache, steps, lists).find();
}

}  // namespace morphflow
