#include "engine/plan/work.hpp"

#include <set>

#include "engine/cache/cache.hpp"

namespace morphflow {
namespace {

// The columns with `trained_on` rows among the wire's work and all that went into it.
std::vector<const Column*> pretrained_behind(const Wire& wire) {
  std::vector<const Column*> found;
  std::set<const Work*> seen;
  for (std::vector waiting{&wire}; !waiting.empty();) {
    const Wire& next = *waiting.back();
    waiting.pop_back();
    const Work* work = next.source();
    if (work == nullptr || !seen.insert(work).second) {
      continue;
    }
    if (next.column != nullptr && !next.column->trained_on.empty()) {
      found.push_back(next.column);
    }
    std::ranges::for_each(work->wires, [&](const Wire& input) { waiting.push_back(&input); });
  }
  return found;
}

}  // namespace

const Work* Wire::source() const { return column != nullptr ? static_cast<const Work*>(column) : fit; }

std::string Work::label() const {
  return coordinates.empty() ? name() : fmt::format("{} ({})", name(), coordinates.text());
}

Digest Work::values_digest(const std::function<Digest(const Fit&)>& digest_of_value) const {
  Hasher hasher;
  for (const Fit* fit : values) {
    hasher.add(digest_of_value(*fit));
  }
  return values.empty() ? Digest{} : hasher.digest();
}

void Work::connect(Node& target, std::vector<Input> inputs) const {
  for (const PortSpec& port : spec().ports) {
    std::vector<Input> of_port;
    for (std::size_t slot = 0; slot < wires.size(); ++slot) {
      if (wires[slot].port == &port) {
        Input& input = of_port.emplace_back(std::move(inputs[slot]));
        input.rows = wires[slot].rows;
        input.coordinates = wires[slot].coordinates;
        input.connected = true;
        input.slot = slot;
      }
    }
    if (!of_port.empty()) {
      port.connect(target, std::move(of_port));
    }
  }
}

Key Column::key_of(const Row& row, const Digest& of_values) const {
  return {.recipe = recipe, .rows = reads.address_of(row), .values = of_values};
}

std::vector<const Fit*> with_upstream(std::vector<const Fit*> fits) {
  std::set<const Fit*> found(fits.begin(), fits.end());
  for (std::size_t next = 0; next < fits.size(); ++next) {
    for (const Fit* upstream : fits[next]->values) {
      if (found.insert(upstream).second) {
        fits.push_back(upstream);
      }
    }
  }
  return fits;
}

std::vector<Training> trainings_behind(const Wire& wire) {
  std::vector<Training> trainings;
  const auto add = [&](const Work* work, const std::vector<SharedRows>& lists) {
    std::ranges::for_each(lists,
                          [&](const SharedRows& rows) { trainings.push_back({.work = work, .rows = rows.get()}); });
  };
  for (const Fit* fit : with_upstream(wire.fit != nullptr ? std::vector{wire.fit} : wire.column->values)) {
    if (fit->given != nullptr) {
      trainings.push_back({.work = fit, .footprint = &fit->given->footprint});
    }
    add(fit, fit->seen);
  }
  std::ranges::for_each(pretrained_behind(wire), [&](const Column* column) { add(column, column->trained_on); });
  return trainings;
}

Layout layout_of(const BatchMapNode& node, const std::vector<Input>& inputs) {
  Layout layout = node.layout();
  for (const Input& input : inputs) {
    layout.marks.insert(input.layout.marks.begin(), input.layout.marks.end());
  }
  return layout;
}

}  // namespace morphflow
