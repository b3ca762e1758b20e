#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "engine/run/chain.hpp"

namespace morphflow {

// Serves the reads of one fit or output.
class ChainReader final : public Reader {
 public:
  ChainReader(RunState& state, Chain& chain, const Work& work, Journal* journal = nullptr)
      : state_(state), chain_(chain), work_(work), journal_(journal) {}

  std::vector<bool> visit(const Input& input, std::span<const RowPtr> rows, std::uint64_t draw,
                          const Visitor& visitor) override;
  void check_interrupt() const override { state_.check_interrupt(); }
  Journal& journal() override { return journal_ != nullptr ? *journal_ : throw std::logic_error("this is no fit"); }

  // In the order of their addresses.
  [[nodiscard]] std::vector<LostRow> lost() const;
  // Without the reads that the node left to other threads while it worked on.
  [[nodiscard]] Ledger::Clock::duration time_reading() const { return time_reading_; }

 private:
  void lose(const RowPtr& row, const Failure& failure);

  RunState& state_;
  Chain& chain_;
  const Work& work_;
  Journal* journal_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::map<std::pair<Digest, Digest>, Failure> lost_;
  Ledger::Clock::duration time_reading_{};
};

}  // namespace morphflow
