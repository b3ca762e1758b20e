#include "nodes/corpus/split.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "engine/data/errors.hpp"
#include "engine/data/footprint.hpp"
#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// The parts that a column fixes, each numbered by its place in `names`.
Parts fixed_parts(const Rows& rows, const People& people, const std::string& column,
                  const std::vector<std::string>& names) {
  Parts parts(people.size());
  std::vector<const Row*> fixed_by(people.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = *rows[i];
    const std::size_t part = std::ranges::find(names, row[column]) - names.begin();
    for (const std::size_t person : part < names.size() ? people.in_row(i) : std::span<const std::size_t>()) {
      if (parts[person].value_or(part) != part) {
        const Row& other = *fixed_by[person];
        const auto shared = Footprint({std::make_shared<const Row>(other)}).shared_with(row);
        throw InputError("leak: {0} is in {1} {2} ({3}) and in {1} {4} ({5}){6}", shared.value_or("a person"), column,
                         other[column], other.name(), row[column], row.name(),
                         row["population"].empty() || other["population"].empty()
                             ? "; equal ids are one person unless both rows state a different `population`"
                             : "");
      }
      parts[person] = part;
      fixed_by[person] = &row;
    }
  }
  return parts;
}

std::vector<std::string> fold_names(const Rows& rows) {
  std::set<std::pair<std::size_t, std::string>> in_numeric_order;
  for (const RowPtr& row : rows) {
    if (const std::string& fold = (*row)["fold"]; !fold.empty()) {
      in_numeric_order.emplace(fold.size(), fold);
    }
  }
  const auto names = std::views::values(in_numeric_order);
  return {std::from_range, names};
}

}  // namespace

Parts given_sides(const Rows& rows, const People& people) {
  return fixed_parts(rows, people, "split", {std::from_range, side_names});
}

Folding deal_folds(const Rows& rows, const People& people, std::size_t count, std::uint64_t seed, GivenFolds given) {
  Folding folding{.names = fold_names(rows), .parts = {}};
  if (given == GivenFolds::followed && folding.names.size() == count) {
    folding.parts = fixed_parts(rows, people, "fold", folding.names);
  } else {
    folding.names.assign_range(std::views::iota(1UZ, count + 1) |
                               std::views::transform([](std::size_t fold) { return std::to_string(fold); }));
  }
  folding.parts = deal(rows, people, std::move(folding.parts), std::vector<double>(count, 1), seed);
  return folding;
}

Split split_by_person(const Rows& rows, double train, std::uint64_t seed) {
  const People people(rows);
  const Parts parts = deal(rows, people, given_sides(rows, people), {train, 0, 1 - train}, seed);
  Split split;
  const std::array sides{&split.train, &split.validation, &split.test};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto part = part_of_row(people, parts, i)) {
      sides.at(*part)->push_back(rows[i]);
    } else {
      ++split.lost;
    }
  }
  return split;
}

std::vector<Split> folds_by_person(const Rows& rows, std::size_t count, std::uint64_t seed, GivenFolds given) {
  const People people(rows);
  const auto [names, parts] = deal_folds(rows, people, count, seed, given);
  std::vector<Split> splits;
  for (std::size_t fold = 0; fold < count; ++fold) {
    Split& split = splits.emplace_back(Split{.fold = names[fold]});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (part_of_row(people, parts, i) == fold) {
        split.test.push_back(rows[i]);
      } else if (std::ranges::none_of(people.in_row(i), [&](std::size_t person) { return parts[person] == fold; })) {
        split.train.push_back(rows[i]);
      } else {
        ++split.lost;
      }
    }
  }
  return splits;
}

void hold_out_validation(Split& split, double share, std::uint64_t seed) {
  if (share == 0 || !split.validation.empty()) {
    return;
  }
  const Rows rows = std::exchange(split.train, {});
  const People people(rows);
  const Parts parts = deal(rows, people, {}, {share, 1 - share}, seed);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto part = part_of_row(people, parts, i)) {
      (*part == 0 ? split.validation : split.train).push_back(rows[i]);
    } else {
      ++split.lost;
    }
  }
}

std::string describe_side(const Rows& rows) {
  std::set<Person> people;
  std::map<std::string, std::set<Person>> by_gender;
  std::size_t bona_fide = 0;
  std::size_t morphs = 0;
  for (const RowPtr& row : rows) {
    people.insert(row->people.begin(), row->people.end());
    morphs += is_morph(*row) ? 1 : 0;
    bona_fide += is_morph(*row) || is_live(*row) ? 0 : 1;
    if (!is_morph(*row) && !row->people.empty() && !gender_of(*row).empty()) {
      by_gender[gender_of(*row)].insert(row->people.front());
    }
  }
  std::vector<std::string> genders;
  genders.reserve(by_gender.size());
  for (const auto& [gender, members] : by_gender) {
    genders.push_back(fmt::format("{} {}", members.size(), gender));
  }
  return fmt::format("{} people{}, {} bona fide, {} morphs", people.size(),
                     genders.empty() ? "" : fmt::format(" ({})", fmt::join(genders, ", ")), bona_fide, morphs);
}

}  // namespace morphflow
