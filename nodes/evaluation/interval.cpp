#include "nodes/evaluation/interval.hpp"

#include <algorithm>

#include <boost/math/special_functions/beta.hpp>
#include <tbb/parallel_for.h>

#include "engine/data/random.hpp"

namespace morphflow {
namespace {

constexpr std::size_t resamples = 1000;
constexpr std::size_t resamples_per_task = 50;
constexpr double tail = 0.025;

// Numbers the people of these trials from 0, in their old order. Returns how many there are.
std::size_t renumber(std::vector<Trial>& trials) {
  std::vector<std::size_t> people;
  for (const Trial& trial : trials) {
    people.insert(people.end(), trial.people.begin(), trial.people.end());
  }
  std::ranges::sort(people);
  people.erase(std::ranges::unique(people).begin(), people.end());
  for (Trial& trial : trials) {
    for (std::size_t& person : trial.people) {
      person = std::ranges::lower_bound(people, person) - people.begin();
    }
  }
  return people.size();
}

std::size_t people_in_smaller_class(std::span<const Trial> trials, std::size_t people) {
  std::array seen{std::vector<bool>(people), std::vector<bool>(people)};
  for (const Trial& trial : trials) {
    std::ranges::for_each(trial.people, [&](std::size_t person) { seen.at(trial.is_morph ? 1 : 0)[person] = true; });
  }
  return std::min(std::ranges::count(seen[0], true), std::ranges::count(seen[1], true));
}

// NaN if a class has no weight.
double weighted_d_eer(std::span<const Trial> sorted, std::span<const std::int64_t> counts) {
  const auto weight = [&](const Trial& trial) {
    return counts[trial.people[0]] * (trial.people[0] == trial.people[1] ? 1 : counts[trial.people[1]]);
  };
  std::int64_t all = 0;
  std::int64_t morphs = 0;
  for (const Trial& trial : sorted) {
    all += weight(trial);
    morphs += trial.is_morph ? weight(trial) : 0;
  }
  if (morphs == 0 || morphs == all) {
    return NAN;
  }
  const double per_morph = 1 / static_cast<double>(morphs);
  const double per_bona_fide = 1 / static_cast<double>(all - morphs);
  OperatingPoint before{.apcer = 0, .bpcer = 1};
  std::int64_t below = 0;
  std::int64_t missed = 0;
  for (std::size_t i = 0;; ++i) {
    below += weight(sorted[i]);
    missed += sorted[i].is_morph ? weight(sorted[i]) : 0;
    if (i + 1 == sorted.size() || sorted[i + 1].score != sorted[i].score) {
      const OperatingPoint after{.apcer = static_cast<double>(missed) * per_morph,
                                 .bpcer = static_cast<double>(all - morphs - below + missed) * per_bona_fide};
      if (after.apcer >= after.bpcer) {
        return crossing(before, after);
      }
      before = after;
    }
  }
}

}  // namespace

Interval d_eer_interval(std::span<const Trial> trials, double d_eer) {
  if (std::isnan(d_eer)) {
    return {};
  }
  std::vector<Trial> sorted = sorted_by_score(trials);
  const std::size_t people = renumber(sorted);
  std::vector<double> rates(resamples);
  tbb::parallel_for(std::size_t{0}, resamples, resamples_per_task, [&](std::size_t first) {
    Random random(digest_of("people", first));
    std::vector<std::int64_t> counts(people);
    for (double& rate : std::span(rates).subspan(first, resamples_per_task)) {
      std::ranges::fill(counts, 0);
      for (std::size_t draw = 0; draw < people; ++draw) {
        ++counts[random.below(people)];
      }
      rate = weighted_d_eer(sorted, counts);
    }
  });
  std::erase_if(rates, [](double rate) { return std::isnan(rate); });
  std::ranges::sort(rates);
  Interval interval = clopper_pearson(d_eer, people_in_smaller_class(sorted, people));
  if (!rates.empty()) {
    const auto outside = static_cast<std::size_t>(tail * static_cast<double>(rates.size()));
    interval.low = std::min(interval.low, rates[outside]);
    interval.high = std::max(interval.high, rates[rates.size() - 1 - outside]);
  }
  return interval;
}

Interval clopper_pearson(double rate, std::size_t count) {
  using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double errors = rate * static_cast<double>(count);
  const double others = static_cast<double>(count) - errors;
  return {.low = errors > 0 ? boost::math::ibeta_inv(errors, others + 1, tail, Policy()) : 0,
          .high = others > 0 ? boost::math::ibeta_inv(errors + 1, others, 1 - tail, Policy()) : 1};
}

}  // namespace morphflow
