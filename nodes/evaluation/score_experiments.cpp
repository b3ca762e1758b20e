#include "nodes/evaluation/score_experiments.hpp"

#include <algorithm>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/data/footprint.hpp"
#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

using Names = std::vector<std::string>;

const Names person_columns{"subject", "subject2", "population"};
const Names photo_columns{"dataset", "tool", "path"};
const Names trial_columns{"dataset", "tool", "path", "live"};

// The trials, numbered by their values in some columns.
struct Partition {
  Partition(const ScoreSheet& sheet, const Names& names) : parts(sheet.trials.size()), firsts{0} {
    for (const std::string& name : names) {
      if (const TextColumn& column = sheet.column(name); !column.is_blank()) {
        refine(column);
      }
    }
  }

  void refine(const TextColumn& column) {
    boost::unordered_flat_map<std::pair<std::size_t, std::size_t>, std::size_t> numbers;
    firsts.clear();
    for (std::size_t trial = 0; trial < parts.size(); ++trial) {
      const auto [found, is_new] = numbers.try_emplace({parts[trial], column.code(trial)}, numbers.size());
      parts[trial] = found->second;
      if (is_new) {
        firsts.push_back(trial);
      }
    }
  }

  [[nodiscard]] std::size_t first_like(std::size_t trial) const { return firsts[parts[trial]]; }

  std::vector<std::size_t> parts;
  // The first trial of each part.
  std::vector<std::size_t> firsts;
};

Attributes values_at(const ScoreSheet& sheet, const Names& names, std::size_t trial) {
  Attributes values;
  std::ranges::for_each(names, [&](const std::string& name) { values.set(name, sheet.column(name)[trial]); });
  return values;
}

// A row for each part of the trials by their people.
Rows people_rows(const ScoreSheet& sheet, const Partition& by_people) {
  std::vector<Row> rows;
  rows.reserve(by_people.firsts.size());
  for (const std::size_t trial : by_people.firsts) {
    rows.push_back(make_trial(values_at(sheet, person_columns, trial), ""));
  }
  settle_trials(rows);
  return share_rows(std::move(rows));
}

// A trial that names nobody is a person of its own, known by its path or else by its place in its class.
void give_people(ScoreSheet& sheet) {
  const TextColumn& paths = sheet.column("path");
  std::array<std::uint64_t, 2> places{0, std::uint64_t{1} << 63U};
  for (std::size_t i = 0; i < sheet.trials.size(); ++i) {
    Trial& trial = sheet.trials[i];
    trial.people.fill(paths.code(i) != 0 ? Digest::of(paths[i]).low : places.at(trial.is_morph ? 1 : 0)++);
  }
  if (sheet.column("subject").is_blank()) {
    return;
  }
  const Partition by_people(sheet, person_columns);
  const Rows rows = people_rows(sheet, by_people);
  const People people(rows);
  for (std::size_t i = 0; i < sheet.trials.size(); ++i) {
    if (!rows[by_people.parts[i]]->people.empty()) {
      sheet.trials[i].people = people.keys_in_row(by_people.parts[i]);
    }
  }
}

Names axes_of(const ScoreFile& file) {
  Names axes;
  const auto path = std::ranges::find(file.header, "path");
  if (path != file.header.end()) {
    std::copy_if(file.header.begin(), path, std::back_inserter(axes), [&](const std::string& name) {
      return !is_standard_column(name) && file.sheet.columns.contains(name);
    });
  }
  // A sweep tests the same trials again at each of its points, and a row number does not.
  const std::size_t points = axes.empty() ? 0 : Partition(file.sheet, axes).firsts.size();
  if (points > 1 && (points == file.sheet.trials.size() ||
                     Partition(file.sheet, trial_columns).firsts.size() == file.sheet.trials.size())) {
    axes.clear();
  }
  if (file.sheet.columns.contains("detector") && !std::ranges::contains(axes, "detector")) {
    axes.emplace_back("detector");
  }
  return axes;
}

// Which trials repeat an earlier one of their experiment.
std::vector<bool> find_repeats(const ScoreFile& file, Names axes) {
  const ScoreSheet& sheet = file.sheet;
  const TextColumn& paths = sheet.column("path");
  std::vector<bool> repeats(sheet.trials.size());
  if (paths.is_blank()) {
    return repeats;
  }
  axes.append_range(trial_columns);
  const Partition by_trial(sheet, axes);
  const Partition by_photo(sheet, {"dataset", "path"});
  for (std::size_t i = 0; i < sheet.trials.size(); ++i) {
    if (paths.code(i) == 0) {
      continue;
    }
    if (sheet.trials[i].is_morph != sheet.trials[by_photo.first_like(i)].is_morph) {
      throw InputError("{}: {} is listed as bonafide and as morph", file.name, paths[i]);
    }
    const double first = sheet.trials[by_trial.first_like(i)].score;
    if (first != sheet.trials[i].score && !(std::isnan(first) && std::isnan(sheet.trials[i].score))) {
      throw InputError(
          "{}: {} is listed twice, with the scores {} and {}. If a column tells experiments apart, name it with --by; "
          "if it holds a trial's live photo, call it `live`",
          file.name, paths[i], first, sheet.trials[i].score);
    }
    repeats[i] = by_trial.first_like(i) != i;
  }
  return repeats;
}

}  // namespace

std::vector<ScoredExperiment> experiments_in(ScoreFile file, const std::optional<Names>& by,
                                             const std::function<void(const std::string&)>& note) {
  const Names axes = by ? *by : axes_of(file);
  for (auto& [name, column] : file.sheet.columns) {
    if (name != "path" && name != "live" && name != "landmarks" && !std::ranges::contains(person_columns, name)) {
      column.settle();
    }
  }
  const std::vector<bool> repeats = find_repeats(file, axes);
  if (const auto first = std::ranges::find(repeats, true); first != repeats.end()) {
    note(fmt::format("{} rows repeat a trial and are left out, such as {}.", std::ranges::count(repeats, true),
                     file.sheet.column("path")[first - repeats.begin()]));
  }
  const bool is_identified = !file.sheet.column("subject").is_blank() || !file.sheet.column("path").is_blank();
  std::vector<ScoredExperiment> experiments;
  if (file.sheet.columns.empty()) {
    experiments.push_back({.sheet = std::move(file.sheet)});
  } else {
    const Partition by_experiment(file.sheet, axes);
    for (const std::size_t trial : by_experiment.firsts) {
      experiments.push_back({.coordinates = values_at(file.sheet, axes, trial), .is_identified = is_identified});
    }
    for (std::size_t i = 0; i < repeats.size(); ++i) {
      ScoreSheet& sheet = experiments[by_experiment.parts[i]].sheet;
      if (!repeats[i]) {
        sheet.trials.push_back(file.sheet.trials[i]);
        std::ranges::for_each(file.sheet.columns,
                              [&](const auto& named) { sheet.columns[named.first].add(named.second[i]); });
      }
    }
  }
  std::ranges::for_each(experiments, give_people, &ScoredExperiment::sheet);
  return experiments;
}

void check_disjoint(const ScoreSheet& validation, const ScoreSheet& test) {
  const auto rows_of = [](const ScoreSheet& sheet) {
    std::vector<Row> rows;
    Names columns = person_columns;
    columns.append_range(photo_columns);
    for (const std::size_t trial : Partition(sheet, columns).firsts) {
      Row& row = rows.emplace_back(make_trial(values_at(sheet, columns, trial), ""));
      row.id = digest_of(row["dataset"], row["tool"], row["path"]);
      // A footprint takes no note of the content of a row that has failed.
      row.failure = row["path"].empty() ? "no photo" : "";
    }
    return rows;
  };
  std::vector<Row> both = rows_of(validation);
  const Footprint footprint(share_rows(both));
  for (Row& row : rows_of(test)) {
    if (const auto shared = footprint.shared_with(row)) {
      throw InputError("leak: {} is in both the validation and the test scores", *shared);
    }
    both.push_back(std::move(row));
  }
  settle_trials(both);
}

}  // namespace morphflow
