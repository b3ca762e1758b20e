#include "engine/run/pass_mapper.hpp"

#include <algorithm>
#include <ranges>

namespace morphflow {

PassMapper::PassMapper(RunState& state, const Plan& plan, const Pass& pass) : state_(state), chain_(state) {
  for (const Column* column : pass.columns) {
    const auto demand = plan.demands.find(column);
    if (demand == plan.demands.end() || demand->second.missing->empty()) {
      continue;
    }
    Wanted& wanted = wanted_.emplace_back(&chain_.link(*column));
    if (const SharedRows& missing = demand->second.missing; missing != pass.rows) {
      std::ranges::sort(wanted.rows.emplace(std::from_range, *missing | std::views::transform(&RowPtr::get)));
    }
  }
}

void PassMapper::map(std::span<const RowPtr> rows) const {
  Evaluation evaluation(state_, 0);
  for (const auto& [link, only] : wanted_) {
    Rows own;
    std::ranges::copy_if(rows, std::back_inserter(own),
                         [&](const RowPtr& row) { return !only || std::ranges::binary_search(*only, row.get()); });
    const std::vector<Cell> cells = evaluation.get(*link, own);
    for (const auto [row, cell] : std::views::zip(own, cells)) {
      if (cell.failure) {
        state_.ledger().report(row, *cell.failure);
      }
    }
  }
}

}  // namespace morphflow
