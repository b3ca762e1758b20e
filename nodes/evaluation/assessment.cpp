#include "nodes/evaluation/assessment.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// A curve is kept for its figure, where a change of less than this share of a rate cannot be seen.
constexpr double visible_change = 0.01;

template <class T>
std::vector<T> select(const std::vector<T>& items, const std::vector<std::size_t>& indices) {
  std::vector<T> selected;
  std::ranges::transform(indices, std::back_inserter(selected), [&](std::size_t index) { return items[index]; });
  return selected;
}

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

// A tool's morphs are compared with the bona fide photos of the datasets that have it, if those have any.
void drop_other_datasets(const Rows& rows, Group& tool) {
  std::set<std::string> datasets;
  for (const std::size_t row : tool.members) {
    if (is_morph(*rows[row])) {
      datasets.insert((*rows[row])["dataset"]);
    }
  }
  std::vector<std::size_t> own = tool.members;
  std::erase_if(own, [&](std::size_t row) { return !datasets.contains((*rows[row])["dataset"]); });
  if (missing_class(select(rows, own)) == nullptr) {
    tool.members = std::move(own);
  }
}

std::vector<Group> groups_within(const Rows& rows, const std::string& column) {
  std::vector<Group> groups = column == "dataset" ? std::vector<Group>() : group_by(rows, column);
  if (column == "tool") {
    std::ranges::for_each(groups, [&](Group& tool) { drop_other_datasets(rows, tool); });
  }
  return groups;
}

std::vector<Group> test_sets(const Rows& rows) {
  std::vector<Group> sets = group_by(rows, "dataset");
  const std::size_t datasets = sets.size();
  Group were_split{.value = "union", .members = {}};
  std::size_t split_datasets = 0;
  for (const Group& dataset : sets) {
    if (!has_given_side(*rows[dataset.members.front()])) {
      std::ranges::copy(dataset.members, std::back_inserter(were_split.members));
      ++split_datasets;
    }
  }
  if (split_datasets > 1 && split_datasets < datasets) {
    sets.push_back(std::move(were_split));
  }
  if (datasets != 1) {
    Group& all = sets.emplace_back(pooled, std::vector<std::size_t>(rows.size()));
    std::iota(all.members.begin(), all.members.end(), 0);
  }
  return sets;
}

GroupResult assess_group(Attributes group, const std::vector<Trial>& trials) {
  ErrorRates rates = error_rates(trials);
  rates.curve = thinned(rates.curve);
  const Interval interval = d_eer_interval(trials, rates.d_eer);
  return {.group = std::move(group), .rates = std::move(rates), .d_eer_interval = interval};
}

}  // namespace

std::vector<float> read_scores(Reader& reader, const Input& input) {
  std::vector<float> scores(input.rows->size(), NAN);
  reader.visit(input, *input.rows, 0,
               [&](std::size_t index, const Tensor& score) { scores[index] = score.values<float>().front(); });
  return scores;
}

std::vector<Trial> trials_of(const Rows& rows, const std::vector<float>& scores) {
  const People people(rows);
  std::vector<Trial> trials;
  trials.reserve(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    trials.push_back({.score = scores[i],
                      .is_morph = is_morph(*rows[i]),
                      .people = {people.in_row(i).front(), people.in_row(i).back()}});
  }
  return trials;
}

std::vector<GroupResult> assess(const Rows& rows, const std::vector<float>& scores,
                                const std::vector<std::string>& per) {
  const std::vector<Trial> all_trials = trials_of(rows, scores);
  std::vector<GroupResult> results;
  for (const auto& [dataset, members] : test_sets(rows)) {
    const std::vector<Trial> trials = select(all_trials, members);
    Attributes whole{{"dataset", dataset}, {"tool", pooled}};
    std::ranges::for_each(
        per, [&](const std::string& column) { whole.set(column, column == "dataset" ? dataset : pooled); });
    for (const std::string& column : per) {
      const std::vector<Group> groups = groups_within(select(rows, members), column);
      for (const Group& group : groups) {
        // Where no row has a value, this group would only repeat the pooled one.
        if (groups.size() > 1 || !group.value.empty()) {
          Attributes part = whole;
          part.set(column, group.value);
          results.push_back(assess_group(std::move(part), select(trials, group.members)));
        }
      }
    }
    results.push_back(assess_group(std::move(whole), trials));
  }
  return results;
}

}  // namespace morphflow
