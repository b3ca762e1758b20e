#include "engine/plan/schedule.hpp"

#include <algorithm>
#include <set>

namespace morphflow {
namespace {

class StepBuilder {
 public:
  explicit StepBuilder(Plan& plan) : plan_(plan) {}

  StepIndex build() {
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
  StepIndex steps_;
  std::map<std::pair<std::set<const Fit*>, int>, std::size_t> passes_;
};

}  // namespace

StepIndex lay_out_steps(Plan& plan) { return StepBuilder(plan).build(); }

}  // namespace morphflow
