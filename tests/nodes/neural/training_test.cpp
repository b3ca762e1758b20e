// These run on the first GPU if there is one.

#include <set>

#include <ATen/TensorOperators.h>
#include <gmock/gmock.h>

#include "nodes/neural/module/pairs.hpp"
#include "nodes/neural/module/schedule.hpp"
#include "tests/nodes/neural/made_up.hpp"

namespace morphflow::neural::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::int64_t side = 75;

struct Killed {};

// Each person has a document, a live photo and a morph, whose second channel is fainter.
class Noise final : public Host {
 public:
  static std::vector<Pair> pairs_of(std::size_t first_person, std::size_t people) {
    std::vector<Pair> pairs;
    for (std::size_t photo = 3 * first_person; photo < 3 * (first_person + people); photo += 3) {
      pairs.insert(pairs.end(), {{photo, photo + 1, false}, {photo + 2, photo + 1, true}});
    }
    return pairs;
  }

  void load(std::span<const std::size_t> photos, std::uint64_t draw, const Sink& sink) override {
    EXPECT_EQ(std::set(photos.begin(), photos.end()).size(), photos.size());
    for (std::size_t i = 0; i < photos.size(); ++i) {
      const at::Tensor photo = made_up(std::to_string(photos[i]) + " at " + std::to_string(draw), {2, side, side});
      photo[1].mul_(photos[i] % 3 == 2 ? morph_strength : 1);
      sink(i, planes_in(photo));
    }
  }

  void report(const Step& step) override {
    if (step.done == fatal_step) {
      throw Killed();
    }
    ++steps_taken;
    if (stopping_steps.contains(step.done)) {
      throw std::runtime_error("stop");
    }
  }

  void save(const Arrays& arrays) override {
    for (const auto& [name, array] : arrays) {
      checkpoint[name] = to_array(view_of(array).clone());
    }
  }

  double morph_strength = 0.3;
  std::size_t fatal_step = 0;
  std::set<std::size_t> stopping_steps;
  std::size_t steps_taken = 0;
  Arrays checkpoint;
};

Trained train(Noise& host, const Regimen& regimen, const Model& start = plain_model(2, side, 0.05)) {
  return morphflow_backend()->train_siamese({.start = start,
                                             .training = Noise::pairs_of(0, 40),
                                             .validation = Noise::pairs_of(40, 10),
                                             .regimen = regimen,
                                             .checkpoint = host.checkpoint},
                                            {}, host);
}

TEST(Training, ANarrowNetworkLearnsWhatHoldsForOtherPeople) {
  Noise host;
  const Trained trained = train(host, {.epochs = 12, .batch = 16, .rate = 3e-3, .dropout = 0.1});
  ASSERT_EQ(trained.history.size(), 12);
  // To put every pair at one distance would give 0.25.
  EXPECT_LT(std::ranges::min(trained.history, {}, &Epoch::validation_loss).validation_loss, 0.08);
}

TEST(Training, AResumedOneEqualsAnUnbrokenOne) {
  const Regimen regimen{.epochs = 5, .batch = 16, .rate = 0.1, .plateau = 1};
  Noise unbroken_host;
  const Trained unbroken = train(unbroken_host, regimen);

  Noise host;
  for (const std::size_t step : {7, 13, 24}) {
    host.fatal_step = step;
    EXPECT_THROW(train(host, regimen), Killed);
  }
  // That step lies in an epoch that has been saved, so it must not be taken again.
  host.fatal_step = 20;
  const Trained resumed = train(host, regimen);
  EXPECT_EQ(resumed.history, unbroken.history);
  for (const auto& [name, array] : unbroken.weights) {
    ASSERT_TRUE(view_of(resumed.weights.at(name)).equal(view_of(array))) << name;
  }
}

TEST(Training, OneThatIsToldToStopTakesNoStepTwice) {
  const Regimen regimen{.epochs = 3, .batch = 16, .rate = 0.1, .plateau = 1};
  Noise unbroken_host;
  const Trained unbroken = train(unbroken_host, regimen);

  Noise host;
  // An epoch has five steps.
  host.stopping_steps = {2, 3, 5, 6, 14};
  for (std::size_t stop = 0; stop < host.stopping_steps.size(); ++stop) {
    EXPECT_THROW(train(host, regimen), std::runtime_error);
  }
  const Trained resumed = train(host, regimen);
  EXPECT_EQ(host.steps_taken, unbroken_host.steps_taken);
  EXPECT_EQ(resumed.history, unbroken.history);
  for (const auto& [name, array] : unbroken.weights) {
    ASSERT_TRUE(view_of(resumed.weights.at(name)).equal(view_of(array))) << name;
  }
}

TEST(Training, TheWeightsOfTheBestEpochAreKept) {
  Noise host;
  const Trained shorter = train(host, {.epochs = 3, .batch = 16, .rate = 3e-3});
  // No later epoch can do better than a loss of 0.
  view_of(host.checkpoint.at("history"))[2][1] = 0;
  const Trained longer = train(host, {.epochs = 5, .batch = 16, .rate = 3e-3});
  EXPECT_EQ(longer.history.size(), 5);
  EXPECT_TRUE(view_of(longer.weights.at("last_bn.bias")).equal(view_of(shorter.weights.at("last_bn.bias"))));
  EXPECT_FALSE(view_of(longer.weights.at("last_bn.bias")).equal(view_of(host.checkpoint.at("current/last_bn.bias"))));
}

TEST(Training, NaNAndLackOfMemoryAreSaidPlainly) {
  Noise host;
  host.morph_strength = NAN;
  EXPECT_THAT([&] { train(host, {}); }, ThrowsMessage<std::runtime_error>(HasSubstr("NaN in epoch 1")));
  EXPECT_TRUE(host.checkpoint.empty());
  EXPECT_THAT([&] { train(host, {}, plain_model(2, std::int64_t{1} << 24U, 0.05)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("memory ran out")));
}

TEST(Training, BatchesAreBalancedAndCoverTheLargerClass) {
  std::vector<Pair> pairs{{0, 1, false}, {2, 3, false}, {4, 5, false}};
  for (std::size_t morph = 10; morph < 21; ++morph) {
    pairs.insert(pairs.end(), {{morph, 1, true}, {morph, 3, true}});
  }
  std::set<std::pair<std::size_t, std::size_t>> seen;
  const std::vector<Batch> batches = deal_batches(pairs, 8, generator_for(1, 1));
  for (const Batch& batch : batches) {
    EXPECT_EQ(batch.pairs.size(), 8);
    EXPECT_EQ(std::ranges::count(batch.pairs, true, &Pair::is_attack), 4);
    EXPECT_LE(batch.photos.size(), 6 + 2);
    std::ranges::for_each(
        batch.pairs, [&](const Pair& pair) { seen.emplace(batch.photos[pair.document], batch.photos[pair.live]); });
  }
  EXPECT_EQ(batches.size(), 6);
  EXPECT_EQ(seen.size(), pairs.size());
}

TEST(Training, TheScheduleIsThePapers) {
  Schedule schedule{Regimen()};
  EXPECT_EQ(schedule.end_epoch(0.5F), Schedule::Verdict::keep_as_best);
  std::vector<int> cuts;
  int epochs = 1;
  while (!schedule.is_over()) {
    ++epochs;
    if (schedule.end_epoch(epochs < 15 ? 0.6F : 0.4F) == Schedule::Verdict::go_back_to_best) {
      cuts.push_back(epochs);
    }
  }
  EXPECT_THAT(cuts, ElementsAre(11, 25, 35));
  EXPECT_EQ(epochs, 35 + 35);
  EXPECT_DOUBLE_EQ(schedule.rate(), 1e-7);

  Schedule ever_better{Regimen()};
  for (epochs = 0; !ever_better.is_over(); ++epochs) {
    ever_better.end_epoch(1 / static_cast<float>(epochs + 1));
  }
  EXPECT_EQ(epochs, 150);
}

}  // namespace
}  // namespace morphflow::neural::test
