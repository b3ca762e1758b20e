#include "engine/plan/leak_check.hpp"

#include <map>
#include <set>

namespace morphflow {
namespace {

struct Leak {
  std::string row;
  std::string fit;
  std::string shared;
};

// A sweep fits thousands of times on a few sets of rows, so each pair of sets is compared once.
class Comparer {
 public:
  std::optional<Leak> find_leak(const Wire& wire) {
    for (const auto& [work, rows, given] : trainings_behind(wire)) {
      const Footprint* footprint = rows != nullptr ? &footprints_.try_emplace(rows, *rows).first->second : given;
      if (apart_.contains({footprint, wire.rows.get()})) {
        continue;
      }
      for (const RowPtr& row : *wire.rows) {
        if (const auto shared = footprint->shared_with(*row)) {
          return Leak{.row = row->name(), .fit = work->label(), .shared = *shared};
        }
      }
      apart_.emplace(footprint, wire.rows.get());
    }
    return std::nullopt;
  }

 private:
  std::map<const Rows*, Footprint> footprints_;
  std::set<std::pair<const Footprint*, const Rows*>> apart_;
};

}  // namespace

void LeakCheck::watch(const Work& work) {
  for (const Wire& wire : work.wires) {
    if (wire.port->is_held_out && wire.column != nullptr) {
      watched_.push_back({.node = work.declared, .variant = work.variant, .wire = wire});
    }
  }
}

void LeakCheck::check(Mistakes& mistakes) const {
  Comparer comparer;
  std::set<const GraphNode*> leaking;
  for (const auto& [node, variant, wire] : watched_) {
    const std::optional<Leak> leak = leaking.contains(node) ? std::nullopt : comparer.find_leak(wire);
    if (leak) {
      leaking.insert(node);
      mistakes.add({node->location_of(wire.port->name, *variant),
                    fmt::format("leak: '{}' would judge {}, but '{}' is fitted on {}", node->name, leak->row, leak->fit,
                                leak->shared),
                    "fit and test on different people, as with `rows: split.train` and `rows: split.test`"});
    }
  }
}

}  // namespace morphflow
