#include "nodes/audit/shortcuts.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/data/value.hpp"
#include "nodes/classifiers/forest.hpp"
#include "nodes/corpus/split.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/score_sheet.hpp"

namespace morphflow {
namespace {

constexpr std::size_t folds = 5;
constexpr std::size_t trees = 40;
// So many of each class narrow an interval to two points, and more would only cost time.
constexpr std::size_t max_per_class = 2000;

using Features = std::vector<std::size_t>;

// A dataset's morphs of one tool, with its bona fide photos, or with everyone's if it has none.
std::map<std::pair<std::string, std::string>, Rows> cases_of(const Rows& rows) {
  std::map<std::pair<std::string, std::string>, Rows> cases;
  std::map<std::string, Rows> bona_fide;
  Rows all_bona_fide;
  const auto add = [](Rows& some, const RowPtr& row) {
    if (some.size() < max_per_class) {
      some.push_back(row);
    }
  };
  for (const RowPtr& row : rows) {
    if (is_morph(*row)) {
      add(cases[{(*row)["dataset"], (*row)["tool"]}], row);
    } else {
      add(bona_fide[(*row)["dataset"]], row);
      add(all_bona_fide, row);
    }
  }
  for (auto& [place, morphs] : cases) {
    std::ranges::copy(bona_fide.contains(place.first) ? bona_fide.at(place.first) : all_bona_fide,
                      std::back_inserter(morphs));
  }
  return cases;
}

class Auditor {
 public:
  Auditor(const Table& traits, const std::function<void()>& between_forests)
      : traits_(traits), between_forests_(between_forests) {
    for (const RowPtr& row : traits.rows) {
      places_.emplace(row.get(), places_.size());
    }
  }

  void test(const std::vector<Split>& splits, const Features& features, Shortcut& shortcut) const {
    Rows tested;
    std::vector<float> scores;
    for (const Split& split : splits) {
      if (missing_class(split.train) == nullptr && !split.test.empty()) {
        tested.append_range(split.test);
        scores.append_range(scores_of(split, features));
      }
    }
    const std::vector<Trial> trials = trials_of(tested, scores);
    const ErrorRates rates = error_rates(trials);
    shortcut.bona_fide = rates.bona_fide;
    shortcut.morphs = rates.morphs;
    shortcut.d_eer = rates.d_eer;
    shortcut.interval = d_eer_interval(resample_people(trials), rates.d_eer);
  }

 private:
  [[nodiscard]] Tensor table_of(const Rows& rows, const Features& features) const {
    Tensor table = Tensor::of<float>({rows.size(), features.size()});
    auto out = table.values<float>().begin();
    for (const RowPtr& row : rows) {
      const auto all = traits_.data.slice<float>(places_.at(row.get()));
      out = std::ranges::transform(features, out, [&](std::size_t feature) { return all[feature]; }).out;
    }
    return table;
  }

  [[nodiscard]] std::vector<float> scores_of(const Split& split, const Features& features) const {
    const Tensor training = table_of(split.train, features);
    std::vector<float> scores(split.test.size(), 0.5F);
    // Where all rows are alike, a forest would give each fold a rounding error of its own.
    if (const auto values = training.values<float>();
        std::equal(values.begin() + std::ssize(features), values.end(), values.begin())) {
      return scores;
    }
    between_forests_();
    std::vector<std::uint8_t> labels;
    std::ranges::transform(split.train, std::back_inserter(labels), [](const RowPtr& row) { return is_morph(*row); });
    const Forest forest = Forest::grow(training, labels, {.trees = trees, .min_leaf = 3});
    const Tensor tests = table_of(split.test, features);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = forest.score(tests.slice<float>(i));
    }
    return scores;
  }

  const Table& traits_;
  const std::function<void()>& between_forests_;
  std::unordered_map<const Row*, std::size_t> places_;
};

// A `fold` column that parts a person's photos must not fail a run that has no use for it.
std::vector<Split> audit_folds(const Rows& rows) try {
  return folds_by_person(rows, folds, 1);
} catch (const InputError&) {
  return folds_by_person(rows, folds, 1, GivenFolds::ignored);
}

}  // namespace

Audit find_shortcuts(const Table& traits, const std::vector<std::string>& names,
                     const std::function<void()>& between_forests) {
  std::vector<std::pair<std::string, Features>> clues;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const std::string clue = names[i].substr(0, names[i].find('_')); clues.empty() || clues.back().first != clue) {
      clues.emplace_back(clue, Features());
    }
    clues.back().second.push_back(i);
  }
  const Auditor auditor(traits, between_forests);
  Audit audit;
  for (const auto& [place, rows] : cases_of(traits.rows)) {
    const std::vector<Split> splits = audit_folds(rows);
    for (const auto& [clue, features] : clues) {
      audit.push_back({.dataset = place.first, .tool = place.second, .clue = clue});
      auditor.test(splits, features, audit.back());
    }
  }
  return audit;
}

// JSON has no NaN, so the figures are an array.
Value to_value(const Audit& audit) {
  Value value{.type = "shortcuts", .details = {{"cases", nlohmann::json::array()}}};
  std::vector<double> figures;
  for (const Shortcut& one : audit) {
    value.details["cases"].push_back({one.dataset, one.tool, one.clue, one.bona_fide, one.morphs});
    figures.insert(figures.end(), {one.d_eer, one.interval.low, one.interval.high});
  }
  value.arrays["figures"] = Tensor::from(figures);
  return value;
}

Audit audit_from(const Value& value) {
  Audit audit;
  for (const auto& one : value.details.at("cases")) {
    const auto figures = value.arrays.at("figures").values<double>().subspan(3 * audit.size());
    audit.push_back({one.at(0), one.at(1), one.at(2), one.at(3), one.at(4), figures[0], {figures[1], figures[2]}});
  }
  return audit;
}

}  // namespace morphflow
