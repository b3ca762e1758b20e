#include "nodes/evaluation/interval.hpp"

#include <algorithm>

#include <boost/math/special_functions/beta.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <tbb/parallel_for.h>

#include "engine/data/random.hpp"

namespace morphflow {
namespace {

constexpr std::size_t resample_count = 1000;
constexpr double tail = 0.025;

// A Poisson count with a mean of 1, for each value of a random byte.
constexpr std::array<std::uint8_t, 256> poisson_counts = [] {
  std::array<std::uint8_t, 256> counts{};
  for (const int below : {94, 188, 235, 251, 255}) {
    std::for_each(counts.begin() + below, counts.end(), [](std::uint8_t& count) { ++count; });
  }
  return counts;
}();

// A trial as resampling needs it. Person 0 is nobody, and always counts once.
struct Step {
  std::array<std::uint32_t, 2> people;
  bool is_morph;
  bool ends_tie;
};

struct Ladder {
  // From the lowest score.
  std::vector<Step> steps;
  // By person.
  std::vector<std::uint64_t> keys{0};
};

Ladder ladder_of(std::span<const Trial> sorted) {
  Ladder ladder;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> numbers;
  const auto number_of = [&](std::uint64_t key) {
    const auto [found, is_new] = numbers.try_emplace(key, ladder.keys.size());
    if (is_new) {
      ladder.keys.push_back(key);
    }
    return found->second;
  };
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const auto [first, second] = sorted[i].people;
    ladder.steps.push_back({.people = {number_of(first), second == first ? 0 : number_of(second)},
                            .is_morph = sorted[i].is_morph,
                            .ends_tie = i + 1 == sorted.size() || sorted[i + 1].score != sorted[i].score});
  }
  return ladder;
}

std::size_t people_in_smaller_class(const Ladder& ladder) {
  std::array seen{std::vector<bool>(ladder.keys.size()), std::vector<bool>(ladder.keys.size())};
  for (const Step& step : ladder.steps) {
    std::ranges::for_each(step.people,
                          [&](std::size_t person) { seen.at(step.is_morph ? 1 : 0)[person] = person != 0; });
  }
  return std::min(std::ranges::count(seen[0], true), std::ranges::count(seen[1], true));
}

// NaN if a class has no weight.
double weighted_d_eer(std::span<const Step> steps, std::span<const std::uint8_t> counts) {
  struct Weights {
    std::int64_t all = 0;
    std::int64_t morphs = 0;
  };
  const auto add = [&](Weights& sum, const Step& step) {
    const std::int64_t weight = counts[step.people[0]] * counts[step.people[1]];
    sum.all += weight;
    sum.morphs += weight * static_cast<std::int64_t>(step.is_morph);
  };
  Weights total;
  std::ranges::for_each(steps, [&](const Step& step) { add(total, step); });
  const std::int64_t bona_fide = total.all - total.morphs;
  if (total.morphs == 0 || bona_fide == 0) {
    return NAN;
  }
  const auto rejected = [&](const Weights& below) { return bona_fide - below.all + below.morphs; };
  const auto point_above = [&](const Weights& below) {
    return OperatingPoint{.apcer = static_cast<double>(below.morphs) / static_cast<double>(total.morphs),
                          .bpcer = static_cast<double>(rejected(below)) / static_cast<double>(bona_fide)};
  };
  Weights before;
  Weights below;
  for (const Step& step : steps) {
    add(below, step);
    if (step.ends_tie && below.morphs * bona_fide >= rejected(below) * total.morphs) {
      break;
    }
    before = step.ends_tie ? below : before;
  }
  return crossing(point_above(before), point_above(below));
}

// Of those that are not NaN, which it leaves sorted.
Interval middle_of(std::vector<float>& values) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  std::ranges::sort(values);
  const auto outside = static_cast<std::size_t>(tail * static_cast<double>(values.size()));
  return values.empty() ? Interval() : Interval{.low = values[outside], .high = values[values.size() - 1 - outside]};
}

Interval clopper_pearson(double rate, std::size_t count) {
  using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double errors = rate * static_cast<double>(count);
  const double others = static_cast<double>(count) - errors;
  return {.low = errors > 0 ? boost::math::ibeta_inv(errors, others + 1, tail, Policy()) : 0,
          .high = others > 0 ? boost::math::ibeta_inv(errors + 1, others, 1 - tail, Policy()) : 1};
}

}  // namespace

Resamples resample_people(std::span<const Trial> trials) {
  const Ladder ladder = ladder_of(sorted_by_score(trials));
  Resamples resamples{.d_eers = std::vector<float>(resample_count), .people = people_in_smaller_class(ladder)};
  // One random word gives a person's counts in eight resamples.
  constexpr std::size_t per_word = sizeof(std::uint64_t);
  tbb::parallel_for(0UZ, resample_count, per_word, [&](std::size_t first) {
    const std::uint64_t salt = digest_of("people", first).low;
    std::vector<std::uint64_t> words(ladder.keys.size());
    std::ranges::transform(ladder.keys, words.begin(),
                           [&](std::uint64_t key) { return Random({.low = key + salt}).bits(); });
    std::vector<std::uint8_t> counts(words.size());
    for (std::size_t byte = 0; byte < per_word; ++byte) {
      std::ranges::transform(words, counts.begin(),
                             [&](std::uint64_t word) { return poisson_counts[(word >> (8 * byte)) & 0xFFU]; });
      counts[0] = 1;
      resamples.d_eers[first + byte] = static_cast<float>(weighted_d_eer(ladder.steps, counts));
    }
  });
  return resamples;
}

Interval d_eer_interval(const Resamples& resamples, double d_eer) {
  if (std::isnan(d_eer) || resamples.d_eers.empty()) {
    return {};
  }
  std::vector<float> rates = resamples.d_eers;
  const Interval resampled = middle_of(rates);
  const Interval least = clopper_pearson(d_eer, resamples.people);
  return {.low = std::fmin(least.low, resampled.low), .high = std::fmax(least.high, resampled.high)};
}

PairedTest paired_test(const Resamples& first, const Resamples& second) {
  std::vector<float> differences;
  std::ranges::transform(first.d_eers, second.d_eers, std::back_inserter(differences), std::minus());
  const Interval interval = middle_of(differences);
  if (differences.empty()) {
    return {};
  }
  const auto against = std::min(std::ranges::upper_bound(differences, 0.0F) - differences.begin(),
                                differences.end() - std::ranges::lower_bound(differences, 0.0F));
  const double resampled = 2 * static_cast<double>(against + 1) / static_cast<double>(differences.size() + 1);
  const double sign_test = std::exp2(1 - static_cast<double>(std::min(first.people, second.people)));
  return {.difference = interval, .p_value = std::min(1.0, std::max(resampled, sign_test))};
}

}  // namespace morphflow
