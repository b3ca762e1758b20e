#include "nodes/corpus/trial.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include <fmt/ranges.h>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// An id without what a spreadsheet may change: leading zeros, a final ".0".
std::string loose_id(const std::string& subject) {
  std::string id = folded(subject);
  id.erase(0, id.find_first_not_of('0'));
  return id.ends_with(".0") ? id.substr(0, id.size() - 2) : id;
}

void check_subjects(const std::vector<Row>& rows) {
  std::unordered_map<std::string, std::set<Person>> alike;
  for (const Row& row : rows) {
    for (const Person& person : row.people) {
      std::set<Person>& known = alike[loose_id(person.subject)];
      if (!known.insert(person).second) {
        continue;
      }
      for (const auto& [subject, population] : known) {
        const bool may_meet = population == person.population || population.empty() || person.population.empty();
        if (subject != person.subject && may_meet) {
          throw InputError(
              "the subjects '{}' and '{}' may be one person, as when a spreadsheet drops zeros; write each id in one "
              "way",
              subject, person.subject);
        }
      }
    }
  }
}

void settle_spelling(std::vector<Row>& rows, const std::string& column) {
  std::map<std::string, std::size_t> counts;
  std::ranges::for_each(rows, [&](const Row& row) { ++counts[row[column]]; });
  const auto others = other_spellings(counts);
  for (Row& row : rows) {
    if (const auto other = others.find(row[column]); other != others.end()) {
      row.attributes.set(column, other->second);
    }
  }
}

}  // namespace

bool is_labelled_document(const Row& row) {
  if (!is_live(row) && row["label"].empty()) {
    throw InputError("{} has no label; give it `bonafide` or `morph` in a `label` column", row.name());
  }
  return !is_live(row);
}

Row make_trial(Attributes attributes, std::string_view place) {
  spell_as_standard(attributes, place);
  Row row{.attributes = std::move(attributes)};
  for (const char* column : {"subject", "subject2"}) {
    if (!row[column].empty()) {
      row.people.push_back({.subject = row[column], .population = folded(row["population"])});
    }
  }
  return row;
}

void settle_trials(std::vector<Row>& rows) {
  check_subjects(rows);
  for (const char* column : {"dataset", "tool", "population", "gender", "ethnicity"}) {
    settle_spelling(rows, column);
  }
}

std::string subjects_text(const Row& row) {
  return fmt::to_string(fmt::join(row.people | std::views::transform(&Person::subject), " + "));
}

std::vector<std::string> attribute_names(const Rows& rows) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const RowPtr& row : rows) {
    for (const auto& [name, value] : row->attributes) {
      if (seen.insert(name).second) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::vector<std::string> values_of(const Row& row, const std::vector<std::string>& attributes) {
  std::vector<std::string> values;
  std::ranges::transform(attributes, std::back_inserter(values), [&](const std::string& name) { return row[name]; });
  return values;
}

const char* missing_class(const Rows& rows) {
  const auto morphs = std::ranges::count_if(rows, [](const RowPtr& row) { return is_morph(*row); });
  if (morphs == 0) {
    return "morphs";
  }
  return morphs == std::ssize(rows) ? "bona fide rows" : nullptr;
}

}  // namespace morphflow
