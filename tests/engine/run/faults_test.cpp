#include "engine/data/value.hpp"
#include "engine/plan/stages.hpp"
#include "engine/run/fit_gate.hpp"
#include "tests/engine/run/toy_run.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Faults = ToyRun;

const std::string four_means = R"(
    plus: {type: toy_add, in: source, amount: $k, each: {k: [1, 2, 3, 4]}}
    mean: {type: toy_mean, in: plus, rows: side.train})";

TEST_F(Faults, AValueThatIsLostDuringTheRunIsFittedAgainAndMustComeOutTheSame) {
  for (const double noise : {0.0, 0.5}) {
    clear_cache();
    world().fit_noise = 0;
    Cache cache = open_cache();
    const Plan plan = make_plan(graph_of(centering), cache);
    Runner runner(plan, cache, {});
    runner.run();
    const auto value = runner.value_of(plan.fits.front());
    for (const auto& pack : std::filesystem::directory_iterator(scratch / "cache")) {
      std::filesystem::resize_file(pack, 0);
    }
    world().fit_noise = noise;
    EXPECT_THAT(error_of<RunError>([&] { EXPECT_EQ(*runner.value_of(plan.fits.front()), *value); }),
                HasSubstr(noise == 0 ? "nothing was thrown" : "came out otherwise"));
  }
}

TEST_F(Faults, ShardsAgreeOnTheirFitsWhateverEachFindsInTheCache) {
  for (const std::size_t index : {3, 1}) {
    EXPECT_EQ(run(four_means, {.shard = Shard{.index = index, .count = 4, .stage = 2}}).nodes.at("mean").computed, 1);
  }
  Cache cache = open_cache();
  const Plan plan = make_plan(graph_of(four_means), cache);
  EXPECT_THAT(stages_of(plan).at(1).busy_shards(4), ElementsAre(2, 4));
  EXPECT_EQ(run(four_means, {.shard = Shard{.stage = 2}}).nodes.at("mean").computed, 2);
}

TEST_F(Faults, FitsWaitForMemoryAndOneThatIsTooLargeRunsAlone) {
  Cache cache = open_cache();
  const Plan plan = make_plan(graph_of(four_means), cache);
  const std::vector<const Step*> fits = stages_of(plan).at(1).fits;
  const std::size_t each = fits[0]->fit->node->needs().bytes;
  FitGate for_two(2 * each);
  EXPECT_THAT(for_two.arrive(*fits[0]), ElementsAre(fits[0]));
  EXPECT_THAT(for_two.arrive(*fits[1]), ElementsAre(fits[1]));
  EXPECT_THAT(for_two.arrive(*fits[2]), IsEmpty());
  EXPECT_THAT(for_two.leave(*fits[1]), ElementsAre(fits[2]));
  FitGate too_small(each / 2);
  EXPECT_THAT(too_small.arrive(*fits[0]), ElementsAre(fits[0]));
  EXPECT_THAT(too_small.arrive(*fits[1]), IsEmpty());
}

}  // namespace
}  // namespace morphflow::test
