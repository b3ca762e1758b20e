#include "engine/data/footprint.hpp"

#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace morphflow {

Footprint Footprint::from_json(const nlohmann::json& json) {
  const auto digest = [](const nlohmann::json& item) { return Digest{.high = item.at(0), .low = item.at(1)}; };
  Footprint footprint;
  for (const nlohmann::json& person : json.at("people")) {
    person.at(2).get_to(footprint.populations_by_subject_[digest(person)]);
  }
  footprint.originals_.insert_range(json.at("originals") | std::views::transform(digest));
  return footprint;
}

nlohmann::json Footprint::to_json() const {
  // Sets, so that equal footprints give equal text.
  std::set<nlohmann::json> people;
  std::set<nlohmann::json> originals;
  for (const auto& [subject, populations] : populations_by_subject_) {
    people.insert(nlohmann::json{subject.high, subject.low, populations});
  }
  for (const Digest& original : originals_) {
    originals.insert(nlohmann::json{original.high, original.low});
  }
  return {{"people", people}, {"originals", originals}};
}

void Footprint::add(const Rows& rows) {
  for (const RowPtr& row : rows) {
    add(*row);
  }
}

void Footprint::add(const Row& row) {
  for (const Person& person : row.people) {
    populations_by_subject_[Digest::of(person.subject)].insert(person.population);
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
    const auto found = populations_by_subject_.find(Digest::of(subject));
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
