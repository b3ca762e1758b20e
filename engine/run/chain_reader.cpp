#include "engine/run/chain_reader.hpp"

#include <tbb/parallel_for.h>

namespace morphflow {

std::vector<bool> ChainReader::visit(const Input& input, std::span<const RowPtr> rows, std::uint64_t draw,
                                     const Visitor& visitor) {
  const auto start = Ledger::Clock::now();
  const Link& link = chain_.link(*work_.wires.at(input.slot).column);
  const std::size_t batch = link.column->batch_size;
  std::vector<char> succeeded(rows.size());
  tbb::parallel_for(0UZ, rows.size(), batch, [&](std::size_t first) {
    check_interrupt();
    const auto some = rows.subspan(first, std::min(batch, rows.size() - first));
    const std::vector<Cell> cells = Evaluation(state_, draw).get(link, some);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].failure) {
        lose(some[i], *cells[i].failure);
      } else {
        visitor(first + i, cells[i].tensor);
        succeeded[first + i] = 1;
      }
    }
  });
  if (std::this_thread::get_id() == owner_) {
    time_reading_ += Ledger::Clock::now() - start;
  }
  return {std::from_range, succeeded};
}

std::vector<LostRow> ChainReader::lost() const {
  std::vector<LostRow> lost;
  lost.reserve(lost_.size());
  for (const auto& [place, failure] : lost_) {
    lost.push_back({.address = place.first, .failure = failure});
  }
  return lost;
}

void ChainReader::lose(const RowPtr& row, const Failure& failure) {
  state_.ledger().report(row, failure);
  const std::scoped_lock lock(mutex_);
  Failure& known = lost_.try_emplace({work_.reads.address_of(*row), failure.column}, failure).first->second;
  known.may_pass |= failure.may_pass;
}

}  // namespace morphflow
