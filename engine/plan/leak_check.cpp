#include "engine/plan/leak_check.hpp"

#include <map>
#include <set>

namespace morphflow {

void LeakCheck::watch(const Work& work) {
  for (const Wire& wire : work.wires) {
    if (wire.port->is_held_out && wire.column != nullptr) {
      watched_.push_back({.node = work.declared, .variant = work.variant, .wire = wire});
    }
  }
}

void LeakCheck::check() const {
  // A sweep fits thousands of times on a few sets of rows, so each pair of sets is compared once.
  std::map<const Rows*, Footprint> footprints;
  std::set<std::pair<const Footprint*, const Rows*>> compared;
  for (const auto& [node, variant, wire] : watched_) {
    const auto compare = [&](const Footprint& footprint, const Fit& fit) {
      if (!compared.emplace(&footprint, wire.rows.get()).second) {
        return;
      }
      for (const RowPtr& row : *wire.rows) {
        if (const auto shared = footprint.shared_with(*row)) {
          throw GraphError(node->location_of(wire.port->name, *variant),
                           fmt::format("leak: '{}' would judge {}, but '{}' is fitted on {}", node->name, row->name(),
                                       fit.label(), *shared),
                           "fit and test on different people, as with `rows: split.train` and `rows: split.test`");
        }
      }
    };
    for (const Fit* fit : with_upstream(wire.column->values)) {
      if (fit->given != nullptr) {
        compare(fit->given->footprint, *fit);
      }
      for (const SharedRows& rows : fit->seen) {
        compare(footprints.try_emplace(rows.get(), *rows).first->second, *fit);
      }
    }
  }
}

}  // namespace morphflow
