// What a run takes from the cache, and what it must not.

#include "tests/engine/run/toy_run.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using Reuse = ToyRun;

TEST_F(Reuse, ASecondRunComputesNothingWhateverTheRowsAreCalledOrOrdered) {
  run(centering);
  std::ranges::reverse(world().rows);
  for (Row& row : world().rows) {
    row.attributes.set("path", "moved/" + row.name());
  }
  const Outcome again = run(centering);
  EXPECT_EQ(again.computed(), 0);
  EXPECT_EQ(again.only().at("moved/r5"), 3);
}

TEST_F(Reuse, NewRowsAreMappedAlone) {
  run(centering);
  world().rows = toy_rows(8);
  EXPECT_EQ(run(centering).nodes.at("plus").computed, 2);
}

TEST_F(Reuse, ANewSplitRefitsButMapsNothing) {
  run(centering);
  world().rows[1].attributes.set("side", "train");
  const Outcome outcome = run(centering);
  EXPECT_EQ(outcome.nodes.at("plus").computed, 0);
  EXPECT_EQ(outcome.nodes.at("mean").computed, 1);
}

TEST_F(Reuse, AnAttributeOrSideFileThatIsReadUpstreamIsPartOfTheAddress) {
  const std::string nodes = R"(
    plus: {type: toy_add, in: source, bonus: extra}
    twice: {type: toy_double, in: plus}
    out: {type: toy_collect, in: twice})";
  scratch.write("side", "10");
  world().rows[1].files = {{.attribute = "extra", .path = scratch / "side"}};
  run(nodes);
  world().rows[0].attributes.set("extra", "100");
  world().rows[2].attributes.set("unread", "100");
  scratch.write("side", "20");
  const Outcome outcome = run(nodes);
  EXPECT_EQ(outcome.nodes.at("twice").computed, 2);
  EXPECT_EQ(outcome.only().at("r0"), 202);
  EXPECT_EQ(outcome.only().at("r1"), 44);
}

TEST_F(Reuse, EntriesMadeWithAnotherOutcomeOfTheSameFitAreMisses) {
  run(centering, {.shard = Shard{.stage = 2}});
  const std::vector<std::filesystem::path> up_to_the_fit{std::filesystem::directory_iterator(scratch / "cache"), {}};
  run(centering);
  for (const auto& pack : up_to_the_fit) {
    std::filesystem::remove(pack);
  }
  world().fit_noise = 0.5;
  EXPECT_EQ(run(centering).only(), (Collected{{"r1", -1.5}, {"r3", 0.5}, {"r5", 2.5}}));
}

TEST_F(Reuse, AFitThatLostRowsToAFaultThatMayPassIsNotStored) {
  world().flaky = {"r0"};
  const Outcome unlucky = run(centering);
  EXPECT_THAT(unlucky.failures, ElementsAre("r0: plus: the disk hiccuped"));
  EXPECT_EQ(unlucky.only().at("r5"), 2);
  EXPECT_EQ(unlucky.nodes.at("plus").computed, 6);

  world().flaky = {};
  const Outcome healed = run(centering);
  EXPECT_THAT(healed.failures, ElementsAre());
  EXPECT_EQ(healed.only().at("r5"), 3);
  EXPECT_EQ(healed.nodes.at("plus").computed, 1);
}

TEST_F(Reuse, LastingFailuresAreCachedAndStillReported) {
  world().rows.push_back(toy_row("bad_train", -1));
  world().rows.push_back(toy_row("bad_test", -2, {}, {{"side", "test"}}));
  world().rows.push_back(toy_row("missing", 50));
  world().rows.back().failure = "no such file";
  const Outcome cold = run(centering);
  const Outcome warm = run(centering);
  EXPECT_THAT(cold.failures, ElementsAre("bad_test: plus: it is negative", "bad_train: plus: it is negative",
                                         "missing: source: no such file"));
  EXPECT_EQ(warm.failures, cold.failures);
  EXPECT_EQ(warm.computed(), 0);
}

TEST_F(Reuse, DamageAnywhereInAPackIsRecomputed) {
  const Outcome whole = run(centering);
  const std::filesystem::path pack = std::filesystem::directory_iterator(scratch / "cache")->path();
  const std::string bytes = scratch.read(pack);
  for (std::size_t position = 0; position < bytes.size(); position += 23) {
    clear_cache();
    std::string damaged = bytes;
    damaged[position] = static_cast<char>(~damaged[position]);
    scratch.write(pack, damaged);
    ASSERT_EQ(run(centering).results, whole.results) << position;
  }
  EXPECT_FALSE(warnings.empty());
}

TEST_F(Reuse, AnInterruptedRunKeepsWhatItFinished) {
  world().rows = toy_rows(200);
  std::atomic<std::size_t> mapped = 0;
  world().on_map = [&](const Row&) { interrupt = ++mapped >= 50; };
  EXPECT_THROW(run(centering), Interrupted);
  world().on_map = {};
  interrupt = false;
  EXPECT_LT(mapped, 60);
  EXPECT_EQ(run(centering).nodes.at("plus").computed, 200 - mapped);
}

}  // namespace
}  // namespace morphflow::test
