#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/run/chain.hpp"

namespace morphflow {

// Takes rows through the columns of a pass, into the cache. It is thread-safe.
class PassMapper {
 public:
  // The values that the pass waits for must have been fitted.
  PassMapper(RunState& state, const Plan& plan, const Pass& pass);

  void map(std::span<const RowPtr> rows) const;

 private:
  struct Wanted {
    const Link* link = nullptr;
    // Sorted. Unset if the column lacks all of the pass's rows.
    std::optional<std::vector<const Row*>> rows{};
  };

  RunState& state_;
  Chain chain_;
  std::vector<Wanted> wanted_;
};

}  // namespace morphflow
