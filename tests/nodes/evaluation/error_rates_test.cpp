#include <fstream>
#include <ranges>

#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "nodes/evaluation/interval.hpp"
#include "tests/support/paths.hpp"

namespace morphflow::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::vector<Trial> trials_from(const std::vector<double>& bona_fide, const std::vector<double>& morphs) {
  std::vector<Trial> trials;
  for (const bool is_morph : {false, true}) {
    for (const double score : is_morph ? morphs : bona_fide) {
      trials.push_back({.score = score, .is_morph = is_morph, .people = {trials.size(), trials.size()}});
    }
  }
  return trials;
}

// In percent: D-EER, BPCER at APCER 10, 5 and 1, and APCER at BPCER 10, 5 and 1.
std::vector<double> figures(const std::vector<Trial>& trials) {
  const ErrorRates rates = error_rates(trials);
  std::vector<double> all{rates.d_eer};
  all.append_range(std::views::reverse(rates.bpcer_at_apcer));
  all.append_range(std::views::reverse(rates.apcer_at_bpcer));
  std::ranges::for_each(all, [](double& rate) { rate *= 100; });
  return all;
}

auto are(const std::vector<double>& expected) { return Pointwise(DoubleNear(5e-5), expected); }

TEST(ErrorRates, TiesMoveTogether) {
  EXPECT_THAT(figures(trials_from({1, 1, 1}, {1, 1})), are({50, 100, 100, 100, 100, 100, 100}));
  EXPECT_THAT(figures(trials_from({.1, .2, .6, .6}, {.4, .6, .9})),
              are({40, 50, 50, 50, 66.66667, 66.66667, 66.66667}));
}

TEST(ErrorRates, RunFromPerfectToInverted) {
  EXPECT_THAT(figures(trials_from({0, 1}, {2, 3})), are({0, 0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(figures(trials_from({2, 3}, {0, 1})), are({100, 100, 100, 100, 100, 100, 100}));
}

TEST(ErrorRates, FailuresAreCountedBesideTheRatesAndAsErrorsInTheWorstCase) {
  const ErrorRates rates = error_rates(trials_from({0, 1, 2, NAN}, {5, 6, 7, NAN}));
  EXPECT_EQ(rates.d_eer, 0);
  EXPECT_EQ(rates.d_eer_worst, 0.25);
  EXPECT_EQ(rates.failed_bona_fide, 1);
  EXPECT_EQ(rates.morphs, 3);
  EXPECT_TRUE(std::isnan(error_rates(trials_from({0, 1}, {NAN})).d_eer));
}

TEST(ErrorRates, AucIsTheShareOfPairsInOrderWithTiesAsHalves) {
  Random random(Digest::of("auc"));
  for (int round = 0; round < 50; ++round) {
    std::vector<double> bona_fide(1 + random.below(30));
    std::vector<double> morphs(1 + random.below(30));
    std::ranges::generate(bona_fide, [&] { return static_cast<double>(random.below(9)) - 4; });
    std::ranges::generate(morphs, [&] { return static_cast<double>(random.below(9)) - 2; });
    double in_order = 0;
    for (const double low : bona_fide) {
      std::ranges::for_each(morphs, [&](double high) { in_order += (high > low ? 0.5 : 0) + (high >= low ? 0.5 : 0); });
    }
    EXPECT_NEAR(error_rates(trials_from(bona_fide, morphs)).auc,
                in_order / static_cast<double>(bona_fide.size() * morphs.size()), 1e-12);
  }
}

TEST(ErrorRates, AThresholdMeetsItsTargetWithTheFewestOtherErrors) {
  const auto curve = error_rates(trials_from({1, 2, 3, 6}, {2.5, 5, 7, 8})).curve;
  EXPECT_EQ(point_at(curve, {Target::Rate::bpcer, 0}).threshold, 7);
  EXPECT_EQ(point_at(curve, {Target::Rate::bpcer, 25}).threshold, 5);
  EXPECT_EQ(point_at(curve, {Target::Rate::apcer, 0}).threshold, 2.5);
  EXPECT_EQ(point_at(curve, {}).threshold, 5);
  EXPECT_GT(point_at(error_rates(trials_from({9}, {1})).curve, {Target::Rate::bpcer, 0}).threshold, 9);
}

// The example scores of pyeer and bob.measure, in cases/scores beside the asset folder. Higher means bona fide there.
TEST(ErrorRates, EqualTheKnownFiguresOfPublishedScores) {
  const std::filesystem::path folder = real_assets() / "../cases/scores";
  if (real_assets().empty() || !std::filesystem::exists(folder)) {
    GTEST_SKIP() << "there is no " << folder;
  }
  const auto negated_words = [&](const char* name) {
    std::vector<double> numbers;
    std::ifstream file(folder / name);
    for (std::string word; file >> word;) {
      numbers.push_back(-std::stod(word));
    }
    return numbers;
  };
  EXPECT_THAT(figures(trials_from(negated_words("pyeer/exp1_true.txt"), negated_words("pyeer/exp1_false.txt"))),
              are({8.0917, 7.4830, 9.6670, 12.8894, 4.2020, 24.1212, 78.2020}));
  const std::vector<double> words = negated_words("bob/dev-1.txt");
  std::vector<Trial> bob;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    bob.push_back({.score = words[i + 1], .is_morph = words[i] > 0});
  }
  EXPECT_THAT(figures(bob), are({6.2084, 5.7650, 24.3902, 70.7317, 5.8586, 20.6061, 80.8081}));
}

TEST(Interval, NoErrorsAmongFiftyOnePeopleStillAllowSevenPercent) {
  const Interval interval =
      d_eer_interval(resample_people(trials_from(std::vector(51, 0.0), std::vector(500, 1.0))), 0);
  EXPECT_EQ(interval.low, 0);
  EXPECT_NEAR(interval.high, 1 - std::pow(0.025, 1.0 / 51), 1e-9);
}

// Each person shifts their own score and those of their morphs, so trials are far from independent.
TEST(Interval, CoversTheTrueRateWhenPeopleAreInManyMorphs) {
  constexpr std::size_t people = 50;
  // Both classes are normal with a variance of 1, and 2 apart.
  const double truth = std::erfc(1 / std::numbers::sqrt2) / 2;
  Random random(Digest::of("coverage"));
  int covered = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> shifts(people);
    std::vector<Trial> trials;
    for (std::size_t person = 0; person < people; ++person) {
      shifts[person] = 0.8 * random.normal();
      trials.push_back({.score = shifts[person] + 0.6 * random.normal(), .people = {person, person}});
    }
    for (std::size_t morph = 0; morph < 6 * people; ++morph) {
      const std::size_t a = morph % people;
      const std::size_t b = (a + 1 + morph / people) % people;
      trials.push_back({.score = 2 + (shifts[a] + shifts[b]) / std::numbers::sqrt2 + 0.6 * random.normal(),
                        .is_morph = true,
                        .people = {a, b}});
    }
    const Interval interval = d_eer_interval(resample_people(trials), error_rates(trials).d_eer);
    covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
    ASSERT_LT(interval.high - interval.low, 0.35);
  }
  EXPECT_GE(covered, 190);
}

// Both detectors see the same hard and easy people. The second separates the classes by `gain` more.
int rejections_in_a_hundred(double gain) {
  Random random(Digest::of("paired"));
  int rejections = 0;
  for (int round = 0; round < 100; ++round) {
    std::vector<Trial> first;
    std::vector<Trial> second;
    for (std::uint64_t person = 0; person < 200; ++person) {
      const bool is_morph = person % 2 == 1;
      const double shared = random.normal() + (is_morph ? 1.5 : 0);
      first.push_back({.score = shared + 0.2 * random.normal(), .is_morph = is_morph, .people = {person, person}});
      second.push_back(first.back());
      second.back().score = shared + 0.2 * random.normal() + (is_morph ? gain : 0);
    }
    random.shuffle(second);
    rejections += paired_test(resample_people(first), resample_people(second)).p_value < 0.05 ? 1 : 0;
  }
  return rejections;
}

TEST(PairedTest, HoldsItsLevelAndFindsAGainThatTheIntervalsOverlapOn) {
  EXPECT_LE(rejections_in_a_hundred(0), 5);
  EXPECT_GE(rejections_in_a_hundred(0.8), 80);
}

}  // namespace
}  // namespace morphflow::test
