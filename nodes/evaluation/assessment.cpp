#include "nodes/evaluation/assessment.hpp"

#include <algorithm>
#include <numeric>

#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

using Members = std::vector<std::size_t>;

// A curve is kept for its figure, where a change of less than this share of a rate cannot be seen.
constexpr double visible_change = 0.01;
// A column with more values than this is no way to group trials: a path, an id, an exact age.
constexpr std::size_t max_groups = 1000;

std::vector<OperatingPoint> thinned(const std::vector<OperatingPoint>& curve) {
  const auto differs = [](double a, double b) {
    return std::abs(a - b) > visible_change * std::min({a, b, 1 - a, 1 - b});
  };
  std::vector<OperatingPoint> kept;
  for (const OperatingPoint& point : curve) {
    if (kept.empty() || differs(point.apcer, kept.back().apcer) || differs(point.bpcer, kept.back().bpcer)) {
      kept.push_back(point);
    }
  }
  return kept;
}

class Assessor {
 public:
  Assessor(const ScoreSheet& sheet, bool with_intervals)
      : sheet_(sheet), datasets_(sheet.column("dataset")), with_intervals_(with_intervals) {}

  std::vector<GroupResult> assess(std::vector<std::string> per) {
    std::erase_if(per, [&](const std::string& name) { return name == "dataset" || sheet_.column(name).is_blank(); });
    for (const auto& [dataset, members] : test_sets()) {
      Attributes whole{{"dataset", dataset}, {"tool", pooled}};
      std::ranges::for_each(per, [&](const std::string& column) { whole.set(column, pooled); });
      GroupResult all = result_of(whole, members);
      for (const std::string& column : per) {
        add_groups(column, members, all);
      }
      results_.push_back(std::move(all));
    }
    return std::move(results_);
  }

 private:
  void add_groups(const std::string& column, const Members& members, GroupResult& all) {
    const std::vector<Group> groups = groups_by(column, members);
    for (const auto& [value, own] : groups) {
      // Where no trial has a value, this group would only repeat the pooled one.
      if (groups.size() == 1 && value.empty()) {
        continue;
      }
      Attributes part = all.group;
      part.set(column, value);
      const GroupResult& result = results_.emplace_back(result_of(part, column == "tool" ? at_home(own) : own));
      if (column == "tool" && result.rates.d_eer > std::fmax(all.worst_tool_d_eer, -1)) {
        all.worst_tool = value;
        all.worst_tool_d_eer = result.rates.d_eer;
      }
    }
  }

  [[nodiscard]] GroupResult result_of(Attributes group, const Members& members) const {
    std::vector<Trial> some;
    if (members.size() < sheet_.trials.size()) {
      some.reserve(members.size());
      std::ranges::transform(members, std::back_inserter(some),
                             [&](std::size_t trial) { return sheet_.trials[trial]; });
    }
    const std::vector<Trial>& trials = members.size() < sheet_.trials.size() ? some : sheet_.trials;
    GroupResult result{.group = std::move(group), .rates = error_rates(trials)};
    result.rates.curve = thinned(result.rates.curve);
    if (with_intervals_ && !std::isnan(result.rates.d_eer)) {
      result.resamples = resample_people(trials);
      result.d_eer_interval = d_eer_interval(result.resamples, result.rates.d_eer);
    }
    return result;
  }

  [[nodiscard]] std::vector<Group> test_sets() const {
    Members everyone(sheet_.trials.size());
    std::ranges::iota(everyone, 0);
    if (datasets_.is_blank()) {
      return {{pooled, std::move(everyone)}};
    }
    std::vector<Group> sets = groups_by("dataset", everyone);
    const std::size_t datasets = sets.size();
    Group were_split{.value = "union", .members = {}};
    std::size_t split_datasets = 0;
    for (const Group& dataset : sets) {
      if (datasets > 1 && !sheet_.tested_whole.contains(dataset.value)) {
        were_split.members.append_range(dataset.members);
        ++split_datasets;
      }
    }
    if (split_datasets > 1 && split_datasets < datasets) {
      sets.push_back(std::move(were_split));
    }
    if (datasets != 1) {
      sets.emplace_back(pooled, std::move(everyone));
    }
    return sets;
  }

  // In the order of the values. A class of which the column says nothing joins every group, as bona fide photos always
  // do for `tool`.
  [[nodiscard]] std::vector<Group> groups_by(const std::string& name, const Members& members) const {
    const TextColumn& column = sheet_.column(name);
    if (column.values().size() > max_groups + 1) {
      throw InputError("the column '{}' has more than {} values, which is too many to group by", name, max_groups);
    }
    const auto has_value = [&](bool is_morph) {
      return std::ranges::any_of(members, [&](std::size_t trial) {
        return sheet_.trials[trial].is_morph == is_morph && column.code(trial) != 0;
      });
    };
    const bool bona_fide_join = name == "tool" || !has_value(false);
    const bool morphs_join = !bona_fide_join && !has_value(true);
    std::vector<Members> by_code(column.values().size());
    Members in_every_group;
    for (const std::size_t trial : members) {
      const bool joins = sheet_.trials[trial].is_morph ? morphs_join : bona_fide_join;
      (joins ? in_every_group : by_code[column.code(trial)]).push_back(trial);
    }
    std::vector<Group> groups;
    for (std::size_t code = 0; code < by_code.size(); ++code) {
      if (!by_code[code].empty()) {
        std::ranges::copy(in_every_group, std::back_inserter(by_code[code]));
        groups.emplace_back(column.values()[code], std::move(by_code[code]));
      }
    }
    std::ranges::sort(groups, {}, &Group::value);
    return groups;
  }

  // A tool's morphs are compared with the bona fide photos of the datasets that have it, if those have any.
  [[nodiscard]] Members at_home(const Members& members) const {
    const auto is_morph = [&](std::size_t trial) { return sheet_.trials[trial].is_morph; };
    std::vector<bool> has_tool(datasets_.values().size());
    for (const std::size_t trial : members | std::views::filter(is_morph)) {
      has_tool[datasets_.code(trial)] = true;
    }
    Members own = members;
    std::erase_if(own, [&](std::size_t trial) { return !has_tool[datasets_.code(trial)]; });
    return std::ranges::all_of(own, is_morph) ? members : own;
  }

  const ScoreSheet& sheet_;
  const TextColumn& datasets_;
  bool with_intervals_;
  std::vector<GroupResult> results_;
};

}  // namespace

std::vector<GroupResult> assess(const ScoreSheet& sheet, const std::vector<std::string>& per, bool with_intervals) {
  return Assessor(sheet, with_intervals).assess(per);
}

}  // namespace morphflow
