#include "nodes/evaluation/score_sheet.hpp"

#include <algorithm>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {

void TextColumn::add(const std::string& value) {
  if (!codes_.empty() && values_[codes_.back()] == value) {
    codes_.push_back(codes_.back());
    return;
  }
  const auto [found, is_new] = code_of_.try_emplace(value, values_.size());
  if (is_new) {
    values_.push_back(value);
  }
  codes_.push_back(found->second);
}

void TextColumn::settle() {
  std::vector<std::size_t> uses(values_.size());
  std::ranges::for_each(codes_, [&](std::size_t code) { ++uses[code]; });
  std::map<std::string, std::size_t> counts;
  for (std::size_t code = 0; code < values_.size(); ++code) {
    counts[values_[code]] = uses[code];
  }
  if (const auto others = other_spellings(counts); !others.empty()) {
    TextColumn settled;
    for (const std::size_t code : codes_) {
      const auto other = others.find(values_[code]);
      settled.add(other == others.end() ? values_[code] : other->second);
    }
    *this = std::move(settled);
  }
}

const TextColumn& ScoreSheet::column(const std::string& name) const {
  static const TextColumn blank;
  const auto found = columns.find(name);
  return found == columns.end() ? blank : found->second;
}

ScoreSheet sheet_of(const Rows& rows, const std::vector<float>& scores, const std::vector<std::string>& columns) {
  ScoreSheet sheet{.trials = trials_of(rows, scores)};
  sheet.columns.try_emplace("dataset");
  std::ranges::for_each(columns, [&](const std::string& name) { sheet.columns.try_emplace(name); });
  for (auto& [name, column] : sheet.columns) {
    for (const RowPtr& row : rows) {
      column.add((*row)[name]);
    }
    column.settle();
  }
  for (const RowPtr& row : rows) {
    if (has_given_side(*row)) {
      sheet.tested_whole.insert((*row)["dataset"]);
    }
  }
  return sheet;
}

std::vector<float> read_scores(Reader& reader, const Input& input, std::size_t place) {
  std::vector<float> scores(input.rows->size(), NAN);
  reader.visit(input, *input.rows, 0,
               [&](std::size_t index, const Tensor& score) { scores[index] = score.values<float>()[place]; });
  return scores;
}

std::vector<Trial> trials_of(const Rows& rows, const std::vector<float>& scores) {
  const People people(rows);
  std::vector<Trial> trials;
  trials.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    trials.push_back({.score = scores[i], .is_morph = is_morph(*rows[i]), .people = people.keys_in_row(i)});
  }
  return trials;
}

void check_classes(const ScoreSheet& sheet) {
  const TextColumn& datasets = sheet.column("dataset");
  // For each dataset, whether it has bona fide photos and whether it has morphs.
  using Classes = std::array<bool, 2>;
  std::vector<Classes> classes(datasets.values().size());
  for (std::size_t i = 0; i < sheet.trials.size(); ++i) {
    classes[datasets.code(i)].at(sheet.trials[i].is_morph ? 1 : 0) = true;
  }
  if (std::ranges::none_of(sheet.trials, &Trial::is_morph)) {
    throw InputError("the rows to be tested have no morphs");
  }
  // A dataset of bona fide photos alone is there to serve the others.
  const auto lacking = std::ranges::find(classes, Classes{false, true});
  if (lacking != classes.end() && !std::ranges::contains(classes, Classes{true, false})) {
    const std::string& dataset = datasets.values()[lacking - classes.begin()];
    throw InputError(
        "the rows to be tested have no bona fide photos{}; scan a corpus of morphs together with a bona fide folder",
        dataset.empty() ? "" : fmt::format(" of '{}'", dataset));
  }
}

}  // namespace morphflow
