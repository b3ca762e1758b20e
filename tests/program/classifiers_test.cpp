// Each classifier beside scikit-learn's, on the table of tests/reference/classifiers.json.

#include <fmt/ranges.h>

#include "tests/program/program.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

class Classifiers : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    std::string text = "path,label,split,a,b,c,d,e,f,g,h,i,j\n";
    for (std::size_t row = 0; row < stored["labels"].size(); ++row) {
      text +=
          fmt::format("{},{},{},{}\n", row, stored["labels"][row] == 1 ? "morph" : "bonafide",
                      row < 400 ? "train" : "test", fmt::join(stored["features"][row].get<std::vector<int>>(), ","));
    }
    scratch.write("t.csv", text);
    const std::string type = GetParam().starts_with("svm_") ? "svm, kernel: " + GetParam().substr(4) : GetParam();
    scratch.write("g.yaml", fmt::format(R"(nodes:
      table: {{type: feature_table, path: t.csv}}
      split: {{type: subject_split, in: table}}
      model: {{in: table, rows: split.train, type: {}}}
      scores: {{type: predict, in: table, model: model, rows: split.test}}
      results: {{type: metrics, in: scores}})",
                                        type));
  }

  nlohmann::json stored = reference("classifiers");
};

TEST_P(Classifiers, AreAboutAsAccurateAsScikitLearnsAndGraded) {
  run("g.yaml");
  const nlohmann::json& theirs = stored["results"][GetParam()];
  const Record ours = table("out/metrics.csv").at(0);
  EXPECT_LT(std::stod(ours.at("d_eer")), theirs["d_eer"].get<double>() + 2.5);
  EXPECT_GT(std::stod(ours.at("accuracy")), theirs["accuracy"].get<double>() - 2.5);

  std::vector<double> scores;
  std::ranges::transform(table("out/scores.csv"), std::back_inserter(scores),
                         [](const Record& row) { return std::stod(row.at("score")); });
  EXPECT_GT(std::set(scores.begin(), scores.end()).size(), 5);
  EXPECT_THAT(scores, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  // Those that solve a convex problem must find the same solution.
  for (std::size_t row = 0; row < theirs["margins"].size(); ++row) {
    const double centred = 2 * scores[row] - 1;
    EXPECT_NEAR(2 * centred / (1 - std::abs(centred)), theirs["margins"][row], 0.02);
  }
}

TEST_P(Classifiers, GiveTheSameScoresAtAnyThreadCount) {
  run("g.yaml", {"--threads", "1", "--cache", "one"}, "one-out");
  run("g.yaml", {"--threads", "7"});
  EXPECT_EQ(scratch.read("one-out/scores.csv"), scratch.read("out/scores.csv"));
}

INSTANTIATE_TEST_SUITE_P(Each, Classifiers,
                         testing::Values("knn", "logistic_regression", "svm_linear", "svm_rbf", "decision_tree",
                                         "random_forest", "mlp"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace morphflow::test
