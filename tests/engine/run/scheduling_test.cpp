// Results must not depend on threads, order or the cache.

#include <chrono>
#include <thread>

#include "engine/data/random.hpp"
#include "tests/engine/run/toy_run.hpp"

namespace morphflow::test {
namespace {

// A random graph of sums and centerings, with what it must give worked out directly.
class RandomGraph {
 public:
  RandomGraph(Random& random, std::size_t rows) {
    columns_.push_back({.name = "source", .values = {}});
    for (std::size_t row = 0; row < rows; ++row) {
      columns_[0].values.push_back(static_cast<double>(row));
    }
    for (std::size_t left = 2 + random.below(10); left > 0; --left) {
      add_node(random);
    }
    text_ += fmt::format("\n    out: {{type: toy_collect, in: {}}}", columns_.back().name);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<double>& expected() const { return columns_.back().values; }

 private:
  struct Numbers {
    std::string name;
    std::vector<double> values;
  };

  void add_node(Random& random) {
    const Numbers& first = columns_[random.below(columns_.size())];
    const Numbers& second = columns_[random.below(columns_.size())];
    Numbers made{.name = fmt::format("n{}", columns_.size()), .values = first.values};
    const char* cached = random.below(2) == 0 ? "true" : "false";
    if (random.below(2) == 0) {
      text_ += fmt::format("\n    {}: {{type: toy_sum, in: [{}, {}], cache: {}}}", made.name, first.name, second.name,
                           cached);
      std::ranges::transform(first.values, second.values, made.values.begin(), std::plus());
    } else {
      text_ += fmt::format(
          "\n    {0}_mean: {{type: toy_mean, in: {2}, rows: side.train}}"
          "\n    {0}: {{type: toy_center, in: {1}, mean: {0}_mean, cache: {3}}}",
          made.name, first.name, second.name, cached);
      double sum = 0;
      for (std::size_t row = 0; row < second.values.size(); row += 2) {
        sum += second.values[row];
      }
      const double mean = sum / std::ceil(static_cast<double>(second.values.size()) / 2);
      std::ranges::for_each(made.values, [&](double& value) { value -= mean; });
    }
    columns_.push_back(std::move(made));
  }

  std::vector<Numbers> columns_;
  std::string text_;
};

class Scheduling : public ToyRun, public testing::WithParamInterface<int> {
 protected:
  Scheduling() { threads = GetParam(); }
};

TEST_P(Scheduling, RandomGraphsGiveWhatDirectEvaluationGivesColdAndWarm) {
  Random random(digest_of("graphs", static_cast<std::uint64_t>(threads)));
  for (int trial = 0; trial < 25; ++trial) {
    const std::size_t rows = 2 + random.below(70);
    const RandomGraph graph(random, rows);
    world().rows = toy_rows(static_cast<int>(rows));
    random.shuffle(world().rows);
    const Outcome partly_warm = run(graph.text());
    ASSERT_EQ(partly_warm.only().size(), rows);
    for (std::size_t row = 0; row < rows; ++row) {
      ASSERT_NEAR(partly_warm.only().at(fmt::format("r{}", row)), graph.expected()[row], 1e-9) << graph.text();
    }
    ASSERT_EQ(run(graph.text()).results, partly_warm.results) << graph.text();
    if (random.below(2) == 0) {
      clear_cache();
      random.shuffle(world().rows);
      ASSERT_EQ(run(graph.text()).results, partly_warm.results) << graph.text();
    }
  }
}

TEST_P(Scheduling, EveryRowComesOutOnce) {
  world().rows = toy_rows(5000);
  const Outcome outcome = run(centering);
  EXPECT_EQ(outcome.nodes.at("plus").computed, 5000);
  EXPECT_EQ(outcome.only().size(), 2500);
}

TEST_P(Scheduling, AnErrorInAFitEndsTheRunAndNamesTheNode) {
  world().on_fit = [] { throw RunError("out of patience"); };
  EXPECT_EQ(error_of<RunError>([&] { run(centering); }), "mean: out of patience");
}

INSTANTIATE_TEST_SUITE_P(Threads, Scheduling, testing::Values(1, 2, 3, 7, 11, 16), testing::PrintToStringParamName());

using Overlap = ToyRun;

TEST_F(Overlap, IndependentFitsRunAtOnce) {
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  world().on_fit = [&] {
    ++arrived;
    for (int waits = 0; arrived < 2 && waits < 20'000; ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    met += arrived == 2 ? 1 : 0;
  };
  run("\n    a: {type: toy_mean, in: side.train}\n    b: {type: toy_mean, in: side.test}");
  EXPECT_EQ(met, 2);
}

}  // namespace
}  // namespace morphflow::test
