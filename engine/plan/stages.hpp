#pragma once

#include <set>
#include <vector>

#include "engine/plan/plan.hpp"

// A plan's stages, and their shares. Rows are dealt out by their ids, and fits in the order of their keys, so shards
// agree on their shares whatever each finds in the cache.
namespace morphflow {

struct Stage {
  // Cached or not, in the order of their keys.
  std::vector<const Step*> fits{};
  // Those with rows to map.
  std::vector<const Pass*> passes{};

  [[nodiscard]] std::size_t rows() const;
  // Which of that many shards would have work.
  [[nodiscard]] std::set<std::size_t> busy_shards(std::size_t count) const;
  // The most that any of its work takes.
  [[nodiscard]] Needs needs() const;
};

std::vector<Stage> stages_of(const Plan& plan);

// Leaves one shard's share of one stage, and the fits that it needs. Throws InputError if there is no such stage.
void keep_share(Plan& plan, const Shard& shard);

}  // namespace morphflow
