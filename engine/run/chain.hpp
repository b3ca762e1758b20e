#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/run/run_state.hpp"

namespace morphflow {

// A column whose input values are known, ready to map.
struct Link {
  const Column* column = nullptr;
  std::unique_ptr<Node> node{};
  BatchMapNode* map = nullptr;
  Layout layout{};
  Digest values{};
  // One per wire; null for those that are not columns.
  std::vector<const Link*> inputs{};
  // A node is prepared by its first miss, so a chain that the cache serves loads no models.
  mutable std::once_flag prepared{};
};

// The columns above a step, bound to their values for as long as the step runs.
class Chain {
 public:
  explicit Chain(RunState& state) : state_(state) {}

  const Link& link(const Column& column);
  // A copy of the work's node, with the values and final layouts of its inputs.
  std::unique_ptr<Node> bind(const Work& work);

 private:
  std::vector<Input> inputs_of(const Work& work);

  RunState& state_;
  std::unordered_map<const Column*, Link> links_;
};

// Takes a few rows through a chain on one thread. Each column is computed once per row, from the nearest cached one.
class Evaluation {
 public:
  Evaluation(RunState& state, std::uint64_t draw) : state_(state), draw_(draw) {}

  std::vector<Cell> get(const Link& link, std::span<const RowPtr> rows);
  // Makes what follows see this tensor in place of the row's own. No column after it may be cached.
  void assume(const Link& link, const Row& row, Tensor tensor) {
    cells_[{&link, &row}] = {.tensor = std::move(tensor)};
  }

 private:
  [[nodiscard]] bool uses_cache(const Link& link) const;
  void compute(const Link& link, const Rows& rows);
  std::shared_ptr<const Failure> gather(const Link& link, std::size_t slot, Sample& sample) const;
  void map(const Link& link, std::span<const Sample> samples);
  void finish(const Link& link, const Row& row, Cell cell);

  RunState& state_;
  std::uint64_t draw_;
  std::map<std::pair<const Link*, const Row*>, Cell> cells_;
};

}  // namespace morphflow
