#include "engine/plan/forecast.hpp"

#include <fmt/ranges.h>

#include "tests/engine/run/toy_run.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ForecastTest : public ToyRun {
 protected:
  void run_and_note(const std::string& nodes) {
    run(nodes);
    Cache cache = open_cache();
    note_recipes(make_plan(graph_of(nodes), cache), cache);
  }

  // "name count: reasons", for the maps and fits that would run.
  Texts work_of(const std::string& nodes) {
    Cache cache = open_cache();
    const Plan plan = make_plan(graph_of(nodes), cache, {.will_run = false});
    Texts lines;
    for (const Forecast& node : forecast(plan, cache, "row")) {
      if (!node.reasons.empty() && node.node->name != "source") {
        lines.push_back(fmt::format("{} {}: {}", node.node->name, node.to_run, fmt::join(node.reasons, "; ")));
      }
    }
    return lines;
  }

  static std::string edited(const std::string& from, const std::string& to) {
    std::string nodes = centering;
    return nodes.replace(nodes.find(from), from.size(), to);
  }
};

TEST_F(ForecastTest, EverythingRunsOnceAndThenNothing) {
  EXPECT_THAT(work_of(centering),
              ElementsAre("plus 6: not run before", "mean 1: not run before", "centered 3: not run before"));
  run_and_note(centering);
  EXPECT_THAT(work_of(centering), IsEmpty());
}

TEST_F(ForecastTest, AChangedParameterIsNamedAndWhatFollowsPointsAtIt) {
  run_and_note(centering);
  EXPECT_THAT(work_of(edited("amount: 10", "amount: 2")),
              ElementsAre("plus 6: amount: 10.0 -> 2.0", "mean 1: upstream: plus",
                          "centered 3: upstream: plus; upstream: mean"));
}

TEST_F(ForecastTest, NewRowsAreCounted) {
  run_and_note(centering);
  world().rows = toy_rows(10);
  EXPECT_THAT(work_of(centering),
              ElementsAre("plus 4: 4 new rows", "mean 1: rows: 3 -> 5", "centered 5: upstream: mean"));
}

TEST_F(ForecastTest, OtherRowsOfTheSameCountAreToldApart) {
  run_and_note(centering);
  world().rows[0] = toy_row("r0", 77, {"p0"}, {{"side", "train"}});
  EXPECT_THAT(work_of(centering),
              ElementsAre("plus 1: 1 new row", "mean 1: other rows or attributes", "centered 3: upstream: mean"));
}

TEST_F(ForecastTest, ItsCountsAreThoseOfTheRun) {
  run_and_note(centering);
  world().rows = toy_rows(9);
  const std::string nodes = centering + "\n    more: {type: toy_add, in: plus, amount: $k, each: {k: [1, 2]}}";
  Cache cache = open_cache();
  const Plan plan = make_plan(graph_of(nodes), cache, {.will_run = false});
  const std::vector<Forecast> expected = forecast(plan, cache, "row");
  const Outcome outcome = run(nodes);
  for (const Forecast& node : expected) {
    if (node.node->name != "out") {
      EXPECT_EQ(node.to_run, outcome.nodes.at(node.node->name).computed) << node.node->name;
      EXPECT_EQ(node.cached, outcome.nodes.at(node.node->name).cached) << node.node->name;
    }
  }
}

}  // namespace
}  // namespace morphflow::test
