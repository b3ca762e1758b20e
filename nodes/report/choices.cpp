#include "nodes/report/choices.hpp"

#include <algorithm>

namespace morphflow {
namespace {

bool is_candidate_for(const Experiment& other, const Experiment& chosen) {
  const auto has_axis = [&](const Coordinates::Item& item) { return other.coordinates.contains(item.first); };
  const auto agrees = [&](const Coordinates::Item& item) {
    return other.coordinates[item.first] == chosen.coordinates[item.first];
  };
  return other.choices.empty() && std::ranges::all_of(chosen.choices.front(), has_axis) &&
         std::ranges::all_of(chosen.chosen_at, agrees);
}

}  // namespace

void link_choices(std::vector<Experiment>& experiments) {
  for (Experiment& chosen : experiments) {
    for (std::size_t i = 0; i < experiments.size() && !chosen.choices.empty(); ++i) {
      if (is_candidate_for(experiments[i], chosen)) {
        experiments[i].is_candidate = true;
        chosen.candidates.push_back(i);
      }
    }
  }
}

}  // namespace morphflow
