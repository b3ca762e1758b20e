#include "engine/plan/stages.hpp"

#include <algorithm>
#include <ranges>

namespace morphflow {
namespace {

std::size_t shard_of(std::uint64_t number, std::size_t count) { return number % count + 1; }

void want_with_upstream(Plan& plan, Step& step) {
  if (!std::exchange(step.is_wanted, true)) {
    for (const std::size_t other : step.after) {
      want_with_upstream(plan, plan.steps[other]);
    }
  }
}

}  // namespace

std::vector<Stage> stages_of(const Plan& plan) {
  std::vector<Stage> stages(plan.stages);
  for (const Step& step : plan.steps) {
    if (step.stage == 0) {
      continue;
    }
    Stage& stage = stages[step.stage - 1];
    if (step.fit != nullptr) {
      stage.fits.push_back(&step);
    } else if (!step.pass.rows->empty()) {
      stage.passes.push_back(&step.pass);
    }
  }
  for (Stage& stage : stages) {
    std::ranges::sort(stage.fits, {}, [](const Step* step) { return step->fit->key(); });
  }
  return stages;
}

std::size_t Stage::rows() const {
  return std::ranges::fold_left(passes | std::views::transform([](const Pass* pass) { return pass->rows->size(); }),
                                0UZ, std::plus());
}

std::set<std::size_t> Stage::busy_shards(std::size_t count) const {
  std::set<std::size_t> busy;
  for (const auto [place, step] : std::views::enumerate(fits)) {
    if (!step->is_cached) {
      busy.insert(shard_of(place, count));
    }
  }
  for (const Pass* pass : passes) {
    std::ranges::for_each(*pass->rows, [&](const RowPtr& row) { busy.insert(shard_of(row->id.low, count)); });
  }
  return busy;
}

Needs Stage::needs() const {
  Needs most;
  const auto add = [&](const Work& work) {
    const Needs own = work.node->needs();
    most = {.bytes = std::max(most.bytes, own.bytes), .gpu = most.gpu || own.gpu};
  };
  std::ranges::for_each(fits | std::views::filter(&Step::runs_fit), [&](const Step* step) { add(*step->fit); });
  for (const Pass* pass : passes) {
    std::ranges::for_each(pass->columns, [&](const Column* column) { add(*column); });
  }
  return most;
}

void keep_share(Plan& plan, const Shard& shard) {
  if (shard.stage < 1 || shard.stage > plan.stages) {
    throw InputError("there is no stage {}: this graph has {}", shard.stage, plan.stages);
  }
  const auto is_ours = [&](std::uint64_t number) { return shard_of(number, shard.count) == shard.index; };
  const std::vector<Stage> stages = stages_of(plan);
  std::set<const Step*> our_fits;
  for (const auto [place, step] : std::views::enumerate(stages[shard.stage - 1].fits)) {
    if (is_ours(place) && !step->is_cached) {
      our_fits.insert(step);
    }
  }
  for (Step& step : plan.steps) {
    step.is_wanted = false;
    const auto stays = [&](const RowPtr& row) { return step.stage == shard.stage && is_ours(row->id.low); };
    step.pass.rows = std::make_shared<const Rows>(std::from_range, *step.pass.rows | std::views::filter(stays));
  }
  for (Step& step : plan.steps) {
    if (our_fits.contains(&step) || !step.pass.rows->empty()) {
      want_with_upstream(plan, step);
    }
  }
}

}  // namespace morphflow
