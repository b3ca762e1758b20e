#include "nodes/report/panels.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

namespace morphflow {
namespace {

void drop_shared_axes(Panel& panel) {
  for (const auto& [axis, value] : Coordinates(panel.members.front().at)) {
    const auto agrees = [&](const Panel::Member& member) { return member.at[axis] == value; };
    if (panel.members.size() > 1 && std::ranges::all_of(panel.members, agrees)) {
      std::ranges::for_each(panel.members, [&](Panel::Member& member) { member.at.erase(axis); });
    }
  }
}

}  // namespace

std::vector<Panel> panels_of(const std::vector<Experiment>& experiments,
                             const std::function<bool(const Experiment&)>& is_wanted, const AxisTest& varies_within) {
  std::vector<Panel> panels;
  std::map<Coordinates, std::size_t> panel_at;
  for (const Experiment& experiment : experiments) {
    if (!is_wanted(experiment)) {
      continue;
    }
    Coordinates within;
    Coordinates between;
    for (const auto& [axis, value] : experiment.coordinates) {
      (varies_within(axis) ? within : between).set(axis, value);
    }
    const auto [found, is_new] = panel_at.try_emplace(between, panels.size());
    if (is_new) {
      panels.push_back({.at = between});
    }
    panels[found->second].members.push_back({.at = std::move(within), .experiment = &experiment});
  }
  std::ranges::for_each(panels, drop_shared_axes);
  return panels;
}

std::string short_text(const Coordinates& coordinates) {
  std::vector<std::string> parts;
  for (const auto& [axis, value] : coordinates) {
    const bool speaks_for_itself =
        !value.empty() && std::isalpha(static_cast<unsigned char>(value.front())) != 0 && value != pooled;
    if (axis.starts_with(training_axis)) {
      parts.push_back("trained on " + value);
    } else {
      parts.push_back(speaks_for_itself ? value : fmt::format("{}={}", axis, value));
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace morphflow
