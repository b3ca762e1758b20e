// The parts of the model: parents, batches, draws, gathering, shards and slices.

#include "engine/data/value.hpp"
#include "engine/plan/slice.hpp"
#include "tests/engine/run/toy_run.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Model = ToyRun;

TEST_F(Model, MapFitMap) {
  const Outcome outcome = run(centering);
  EXPECT_EQ(outcome.only(), (Collected{{"r1", -1}, {"r3", 1}, {"r5", 3}}));
  EXPECT_EQ(outcome.nodes.at("plus").computed, 6);
  EXPECT_EQ(outcome.nodes.at("centered").computed, 3);
}

TEST_F(Model, FusedMapsShareOneReadOfTheSource) {
  const Outcome outcome = run(R"(
    many: {type: toy_add, in: source, amount: $k, each: {k: [1, 2, 3]}}
    out: {type: toy_collect, in: many})");
  EXPECT_EQ(outcome.nodes.at("source").computed, 6);
  EXPECT_EQ(outcome.nodes.at("many").computed, 18);
}

const std::string differences = R"(
    plus: {type: toy_add, in: source}
    pairs: {type: toy_pairs, in: source}
    gap: {type: toy_difference, in: plus, rows: pairs}
    out: {type: toy_collect, in: gap})";

TEST_F(Model, ARowWithTwoParentsReadsTheirEntriesInOrder) {
  world().rows = {toy_row("a", 1), toy_row("b", 5), toy_row("c", 2)};
  const Outcome outcome = run(differences);
  EXPECT_EQ(outcome.only(), (Collected{{"a+b", 4}, {"b+c", -3}}));
  EXPECT_EQ(outcome.nodes.at("plus").computed, 3);
}

TEST_F(Model, AParentsFailurePassesToItsChildren) {
  world().rows = {toy_row("a", 1), toy_row("b", 5), toy_row("bad", -1), toy_row("gone", 7)};
  world().rows.back().failure = "no such file";
  const Outcome outcome = run(differences);
  EXPECT_EQ(outcome.only(), (Collected{{"a+b", 4}}));
  EXPECT_THAT(outcome.failures, ElementsAre("b+bad: plus: parent 2: it is negative", "bad: plus: it is negative",
                                            "bad+gone: pairs: gone: no such file", "gone: source: no such file"));
}

TEST_F(Model, ABadRowInABatchCostsOnlyItself) {
  world().rows = toy_rows(20);
  const Outcome outcome = run("\n    twice: {type: toy_double, in: source}\n    out: {type: toy_collect, in: twice}");
  EXPECT_EQ(outcome.only().size(), 19);
  EXPECT_EQ(outcome.only().at("r14"), 28);
  EXPECT_THAT(outcome.failures, ElementsAre("r13: twice: unlucky"));
}

TEST_F(Model, AFitPullsAugmentedDrawsAndOnlyDrawZeroIsCached) {
  const std::string nodes = R"(
    plus: {type: toy_add, in: source}
    shaken: {type: toy_jitter, in: plus}
    after: {type: toy_add, in: shaken}
    mean: {type: toy_mean, in: after, draw: $draw, each: {draw: [0, 1, 2]}}
    centered: {type: toy_center, in: after, mean: mean}
    out: {type: toy_collect, in: centered})";
  const Outcome outcome = run(nodes);
  const auto shift = [&](const std::string& draw) { return -2.5 - outcome.results.at("draw=" + draw).at("r0"); };
  EXPECT_EQ(shift("0"), 0);
  EXPECT_THAT(shift("1"), testing::AllOf(testing::Gt(0), testing::Lt(1), testing::Ne(shift("2"))));
  EXPECT_EQ(outcome.nodes.at("plus").computed, 6);
  EXPECT_EQ(outcome.nodes.at("shaken").computed, 12);
  EXPECT_EQ(outcome.nodes.at("after").computed, 18);

  clear_cache();
  std::ranges::reverse(world().rows);
  EXPECT_EQ(run(nodes).results, outcome.results);
}

TEST_F(Model, OverHandsAFitEveryPointOfAnAxis) {
  after_run = [](const Plan& plan, const Runner& runner) {
    EXPECT_EQ(runner.value_of(plan.fits.at(0))->details["at"], "k=2");
  };
  const Outcome outcome = run(R"(
    many: {type: toy_add, in: source, amount: $k, each: {k: [7, 2, 9]}}
    best: {type: toy_lowest, in: many, over: [k], rows: side.train}
    centered: {type: toy_center, in: source, mean: best}
    out: {type: toy_judge, in: centered, rows: side.test})");
  EXPECT_EQ(outcome.only(), (Collected{{"r1", -3}, {"r3", -1}, {"r5", 1}}));
}

TEST_F(Model, ANodeThatFitsAndMapsIsFittedOnItsRowsAndCanBeSliced) {
  const std::string nodes = "\n    both: {type: toy_self_center, in: source, rows: side.train}";
  Slice slice;
  after_run = [&](const Plan& plan, const Runner& runner) {
    slice = slice_at(*plan.instances.at("both").front().column, [&](const Fit& fit) { return runner.value_of(fit); });
  };
  EXPECT_EQ(run(nodes + "\n    out: {type: toy_judge, in: both, rows: side.test}").only(),
            (Collected{{"r1", -1}, {"r3", 1}, {"r5", 3}}));
  after_run = {};
  EXPECT_THAT(error_of<GraphError>([&] { run(nodes + "\n    out: {type: toy_judge, in: both}"); }),
              HasSubstr("person p0"));

  world().rows = {toy_row("new", 100)};
  const nlohmann::json ends{{"input", {{"type", "toy_source"}}}, {"out", {{"type", "toy_judge"}, {"in", "output"}}}};
  EXPECT_EQ(run(slice.graph(ends), {.fitted = &slice.fitted}).only(), (Collected{{"new", 98}}));
}

TEST_F(Model, ASliceLeavesOutWhatOnlyAugments) {
  after_run = [&](const Plan& plan, const Runner& /*runner*/) {
    const Slice slice = slice_at(*plan.instances.at("after").front().column, {});
    EXPECT_THAT(slice.nodes, testing::AllOf(HasSubstr("toy_add"), testing::Not(HasSubstr("toy_jitter"))));
  };
  run("\n    shaken: {type: toy_jitter, in: source}\n    after: {type: toy_add, in: shaken}");
}

TEST_F(Model, AnOutputThatIsSwitchedOffTakesItsInputsWithIt) {
  for (const auto& [when, computed] : {std::pair("none", 0),
                                       {"false", 0},
                                       {"False", 0},
                                       {"off", 0},
                                       {"None", 0},
                                       {"[]", 0},
                                       {"hog", 6},
                                       {"true", 6}}) {
    clear_cache();
    const Outcome outcome = run(fmt::format(
        "\n    plus: {{type: toy_add, in: source}}\n    out: {{type: toy_collect, in: plus, when: {}}}", when));
    EXPECT_EQ(outcome.nodes.at("plus").computed, computed) << when;
  }
}

TEST_F(Model, ShardsShareEachStageAndAPlainRunThenComputesNothing) {
  world().rows = toy_rows(40);
  const std::string nodes = R"(
    plus: {type: toy_add, in: source, amount: $k, each: {k: [1, 2, 3, 4]}}
    mean: {type: toy_mean, in: plus, rows: side.train}
    centered: {type: toy_center, in: plus, mean: mean, rows: side.test}
    out: {type: toy_judge, in: centered})";
  const Outcome alone = run(nodes);
  clear_cache();
  int stage = 0;
  for (const std::string node : {"plus", "mean", "centered"}) {
    ++stage;
    std::size_t computed = 0;
    for (std::size_t index = 1; index <= 3; ++index) {
      const Outcome shard = run(nodes, {.shard = Shard{.index = index, .count = 3, .stage = stage}});
      EXPECT_TRUE(shard.results.empty());
      EXPECT_LT(shard.nodes.at(node).computed, alone.nodes.at(node).computed);
      EXPECT_EQ(shard.computed() - shard.nodes.at("source").computed, shard.nodes.at(node).computed);
      computed += shard.nodes.at(node).computed;
    }
    EXPECT_EQ(computed, alone.nodes.at(node).computed);
  }
  const Outcome last = run(nodes);
  EXPECT_EQ(last.computed(), 0);
  EXPECT_EQ(last.results, alone.results);
  EXPECT_THAT(error_of<InputError>([&] { run(nodes, {.shard = Shard{.stage = 4}}); }), HasSubstr("this graph has 3"));
}

TEST_F(Model, ASliceScoresNewRowsWithoutTrainingDataAndStillKnowsItsPeople) {
  Slice slice;
  after_run = [&](const Plan& plan, const Runner& runner) {
    slice =
        slice_at(*plan.instances.at("centered").front().column, [&](const Fit& fit) { return runner.value_of(fit); });
  };
  const Outcome trained = run(centering);
  after_run = {};
  clear_cache();
  const nlohmann::json ends{{"input", {{"type", "toy_source"}}}, {"out", {{"type", "toy_judge"}, {"in", "output"}}}};

  world().rows = {toy_row("r5", 5), toy_row("new", 100)};
  EXPECT_EQ(run(slice.graph(ends), {.fitted = &slice.fitted}).only(),
            (Collected{{"r5", trained.only().at("r5")}, {"new", 98}}));

  world().rows = {toy_row("new", 100, {"p2"})};
  EXPECT_THAT(error_of<GraphError>([&] { run(slice.graph(ends), {.fitted = &slice.fitted}); }), HasSubstr("person p2"));
}

}  // namespace
}  // namespace morphflow::test
