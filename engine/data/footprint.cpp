#include "engine/data/footprint.hpp"

#include <fmt/format.h>

namespace morphflow {

void Footprint::add(const Rows& rows) {
  for (const RowPtr& row : rows) {
    add(*row);
  }
}

void Footprint::add(const Row& row) {
  for (const Person& person : row.people) {
    populations_by_subject_[person.subject].insert(person.population);
  }
  if (row.parents.empty() && row.failure.empty()) {
    originals_.insert(row.id);
  }
  add(row.parents);
}

void Footprint::merge(const Footprint& other) {
  for (const auto& [subject, populations] : other.populations_by_subject_) {
    populations_by_subject_[subject].insert(populations.begin(), populations.end());
  }
  originals_.insert(other.originals_.begin(), other.originals_.end());
}

std::optional<std::string> Footprint::shared_with(const Row& row) const {
  for (const auto& [subject, population] : row.people) {
    const auto found = populations_by_subject_.find(subject);
    if (found != populations_by_subject_.end() &&
        (population.empty() || found->second.contains("") || found->second.contains(population))) {
      return fmt::format("person {}", subject);
    }
  }
  if (originals_.contains(row.id)) {
    return fmt::format("the content of {}", row.name());
  }
  for (const RowPtr& parent : row.parents) {
    if (auto shared = shared_with(*parent)) {
      return shared;
    }
  }
  return std::nullopt;
}

}  // namespace morphflow
