#include "engine/plan/plan.hpp"

#include "engine/data/random.hpp"
#include "engine/plan/sweep.hpp"
#include "tests/engine/toy_experiment.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class PlanTest : public ToyExperiment {
 protected:
  Plan plan(const std::string& nodes, const Texts& overrides = {}) {
    Cache cache = open_cache();
    return make_plan(graph_of(nodes, overrides), cache);
  }

  std::string refusal(const std::string& nodes, const Texts& overrides = {}) {
    return error_of<InputError>([&] { plan(nodes, overrides); });
  }

  Texts points_of(const std::string& node, const std::string& nodes, const Texts& overrides = {}) {
    Texts points;
    Plan planned = plan(nodes, overrides);
    for (const Instance& instance : planned.instances[node]) {
      points.push_back(instance.coordinates.text());
    }
    return points;
  }
};

const std::string three_axes = R"(
    swept: {type: toy_add, in: source, amount: $k, each: {k: [1, 2]}}
    plain: {type: toy_double, in: source}
    either: {type: cases, axis: way, of: {swept: swept, plain: plain}}
    group: {type: toy_groups, in: source, axis: side}
    mean: {type: toy_mean, in: either, rows: group}
    centered: {type: toy_center, in: either, mean: mean})";

TEST_F(PlanTest, ParametersBranchesAndDataEachMakeAnAxisAndInputsJoinOnThem) {
  EXPECT_THAT(points_of("centered", three_axes),
              ElementsAre("way=swept, k=1, side=test", "way=swept, k=1, side=train", "way=swept, k=2, side=test",
                          "way=swept, k=2, side=train", "way=plain, side=test", "way=plain, side=train"));
}

TEST_F(PlanTest, TheCommandLineNarrowsAnyAxis) {
  EXPECT_THAT(points_of("centered", three_axes, {"k=2", "side=test"}),
              ElementsAre("way=swept, k=2, side=test", "way=plain, side=test"));
  EXPECT_THAT(points_of("swept", three_axes, {"way=plain"}), ElementsAre());
  EXPECT_THAT(refusal(three_axes, {"way=plane"}), HasSubstr("did you mean 'plain'?"));
  EXPECT_THAT(refusal(three_axes, {"side=middle"}), HasSubstr("choose from: test, train"));
}

TEST_F(PlanTest, OverRemovesAnAxis) {
  EXPECT_THAT(points_of("total", three_axes + "\n    total: {type: toy_sum, in: centered, over: [k, side]}"),
              ElementsAre("way=swept", "way=plain"));
}

TEST_F(PlanTest, EqualWorkIsMergedWhateverItIsCalled) {
  const Plan merged = plan(R"(
    a: {type: toy_add, in: source, amount: $k, each: {k: [1, 2]}}
    b: {type: toy_add, in: side.train}
    mean_a: {type: toy_mean, in: a, rows: side.train}
    mean_b: {type: toy_mean, in: b})");
  EXPECT_EQ(merged.columns.size(), 3);
  EXPECT_EQ(merged.fits.size(), 2);
}

TEST_F(PlanTest, MapsAreFusedIntoOnePassPerStage) {
  const Plan fused = plan(centering + "\n    more: {type: toy_add, in: plus}\n    other: {type: toy_add, in: source}");
  std::vector<std::pair<int, std::size_t>> passes;
  for (const Step& step : fused.steps) {
    if (!step.pass.columns.empty()) {
      passes.emplace_back(step.stage, step.pass.columns.size());
    }
  }
  EXPECT_THAT(passes, ElementsAre(std::pair(1, 3), std::pair(3, 1)));
  EXPECT_EQ(fused.stages, 3);
}

TEST_F(PlanTest, APersonOnBothSidesIsRefusedEvenAsASecondContributor) {
  world().rows.push_back(toy_row("blend", 99, {"p1", "p4"}, {{"side", "test"}}));
  EXPECT_THAT(refusal(centering),
              AllOf(HasSubstr("toy.yaml:7"), HasSubstr("blend, but 'mean' is fitted on person p4")));
}

TEST_F(PlanTest, TheSameContentOnBothSidesIsRefused) {
  world().rows.push_back(toy_row("copy", 2, {"stranger"}, {{"side", "test"}}));
  EXPECT_THAT(refusal(centering), HasSubstr("the content of copy"));
}

TEST_F(PlanTest, ALeakIsSeenThroughLaterFits) {
  EXPECT_THAT(refusal(R"(
    early: {type: toy_mean, in: source}
    first: {type: toy_center, in: source, mean: early}
    late: {type: toy_mean, in: first, rows: side.train}
    second: {type: toy_center, in: source, mean: late}
    out: {type: toy_judge, in: second, rows: side.test})"),
              HasSubstr("'early' is fitted on person p1"));
}

TEST_F(PlanTest, AChoiceMayNotBeMadeOnTrainingPeople) {
  EXPECT_THAT(refusal(centering + R"(
    all: {type: toy_center, in: plus, mean: mean}
    choice: {type: toy_lowest, in: all})"),
              HasSubstr("leak: 'choice'"));
}

TEST_F(PlanTest, RowsThatTheColumnLacksAreAnError) {
  EXPECT_THAT(refusal("\n    a: {type: toy_add, in: side.train, rows: side.test}"), HasSubstr("no row in common"));
}

TEST(Join, EqualsComparingEveryPair) {
  Random random(Digest::of("join"));
  const auto some_points = [&] {
    std::vector<Coordinates> points(random.below(12));
    for (Coordinates& point : points) {
      for (const char* axis : {"a", "b", "c"}) {
        if (random.below(3) > 0) {
          point.set(axis, std::to_string(random.below(2)));
        }
      }
    }
    return points;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const auto left = some_points();
    const auto right = some_points();
    std::vector<std::vector<std::size_t>> expected;
    for (std::size_t i = 0; i < left.size(); ++i) {
      for (std::size_t j = 0; j < right.size(); ++j) {
        if (std::ranges::all_of(left[i], [&](const auto& at) {
              return !right[j].contains(at.first) || right[j][at.first] == at.second;
            })) {
          expected.push_back({i, j});
        }
      }
    }
    std::vector<std::vector<std::size_t>> found;
    std::ranges::transform(join(join({{}}, left), right), std::back_inserter(found), &Combination::picks);
    ASSERT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace morphflow::test
