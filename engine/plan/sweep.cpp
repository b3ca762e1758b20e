#include "engine/plan/sweep.hpp"

#include <algorithm>
#include <map>

#include "engine/graph/graph.hpp"

namespace morphflow {
namespace {

Texts axes_of(const Coordinates& coordinates) {
  Texts axes;
  std::ranges::transform(coordinates, std::back_inserter(axes), &Coordinates::Item::first);
  return axes;
}

Texts values_on(const Texts& axes, const Coordinates& coordinates) {
  Texts values;
  std::ranges::transform(axes, std::back_inserter(values), [&](const std::string& axis) { return coordinates[axis]; });
  return values;
}

// Options that have the same axes, indexed by their values on whichever of those axes is asked about.
class Family {
 public:
  void add(std::size_t option) { members_.push_back(option); }

  const std::vector<std::size_t>& agreeing(const Coordinates& wanted, const std::vector<Coordinates>& options) {
    Texts shared = axes_of(options[members_.front()]);
    std::erase_if(shared, [&](const std::string& axis) { return !wanted.contains(axis); });
    const auto [index, is_new] = indexes_.try_emplace(shared);
    if (is_new) {
      for (const std::size_t member : members_) {
        index->second[values_on(shared, options[member])].push_back(member);
      }
    }
    return index->second[values_on(shared, wanted)];
  }

 private:
  std::vector<std::size_t> members_;
  std::map<Texts, std::map<Texts, std::vector<std::size_t>>> indexes_;
};

}  // namespace

std::vector<Combination> join(const std::vector<Combination>& combinations, const std::vector<Coordinates>& options) {
  std::map<Texts, Family> families;
  for (std::size_t option = 0; option < options.size(); ++option) {
    families[axes_of(options[option])].add(option);
  }
  std::vector<Combination> joined;
  for (const Combination& combination : combinations) {
    std::vector<std::size_t> agreeing;
    for (auto& [axes, family] : families) {
      agreeing.append_range(family.agreeing(combination.coordinates, options));
    }
    if (joined.size() + agreeing.size() > max_sweep_points) {
      throw InputError("a sweep may have at most {} points", max_sweep_points);
    }
    std::ranges::sort(agreeing);
    for (const std::size_t option : agreeing) {
      Combination& extended = joined.emplace_back(combination);
      extended.picks.push_back(option);
      for (const auto& [axis, value] : options[option]) {
        extended.coordinates.set(axis, value);
      }
    }
  }
  return joined;
}

Coordinates sorted(const Coordinates& coordinates) {
  Texts axes = axes_of(coordinates);
  std::ranges::sort(axes);
  Coordinates result;
  for (const std::string& axis : axes) {
    result.set(axis, coordinates[axis]);
  }
  return result;
}

}  // namespace morphflow
