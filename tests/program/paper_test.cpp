// The graphs of the feature-selection paper, and the one in the manual, on drawn faces.

#include <fmt/format.h>

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Paper : public Program {
 protected:
  void SetUp() override { draw_corpus(30); }

  void run_on_corpus(const std::string& graph, Words words = {}) {
    words.insert(words.end(), {"manifest=corpus/manifest.csv", "eyes=landmarks", "trees=10"});
    run(graph, words);
  }

  [[nodiscard]] int computed_by(const std::string& node) const { return record()["nodes"][node]["computed"]; }
};

TEST_F(Paper, BaselinesTrainOnOneToolOnAllButOneAndOnAll) {
  run_on_corpus("mi_baselines");
  EXPECT_THAT(values_of("train_tool"),
              ElementsAre("all", "blend", "not-blend", "not-retouched", "not-splice", "retouched", "splice"));
  EXPECT_EQ(table("out/metrics.csv").size(), 14 * 7 * 4);
  EXPECT_THAT(scratch.read("out/matrix-1.svg"), AllOf(HasSubstr(">not-splice<"), HasSubstr(">unseen<")));
}

TEST_F(Paper, ASubsetByToolHasThatToolsMorphsAndEveryBonaFideRow) {
  scratch.write("g.yaml", R"(nodes:
    corpus: {type: manifest, path: corpus/manifest.csv}
    some: {type: filter, in: corpus, unless: {tool: Retouched, role: live}}
    sets: {type: folds, in: some, by: tool, keep: [one, others], axis: set}
    gray: {type: grayscale, in: sets}
    face: {type: align, in: gray, detector: landmarks, size: 16}
    pixels: {type: intensity, in: face}
    both: {type: concat, in: [pixels, pixels]}
    dump: {type: export, in: both, file: rows.csv})");
  run("g.yaml");
  EXPECT_THAT(values_of("tool", "out/rows.set=blend.csv"), ElementsAre("", "blend"));
  EXPECT_THAT(values_of("tool", "out/rows.set=not-blend.csv"), ElementsAre("", "splice"));
  EXPECT_THAT(values_of("role", "out/rows.set=splice.csv"), ElementsAre("document"));
  const Record row = table("out/rows.set=blend.csv").front();
  EXPECT_EQ(row.at("px_x15_y3"), row.at("2:px_x15_y3"));
  EXPECT_THAT(std::stod(row.at("px_x15_y3")), AllOf(testing::Gt(0), testing::Le(1)));
}

TEST_F(Paper, TheSweepExtractsOnceAndRanksOncePerTrainingSet) {
  const Words small{"most_intensity=200", "most_hog=300", "most_ulbp=200"};
  run_on_corpus("mi_selection", small);
  const int documents = computed_by("data.corpus");
  EXPECT_EQ(documents, std::ranges::count(table("corpus/manifest.csv"), "document",
                                          [](const Record& row) { return row.at("role"); }));
  for (const char* node : {"data.face", "data.intensity", "data.hog", "data.ulbp"}) {
    EXPECT_EQ(computed_by(node), documents) << node;
  }
  EXPECT_EQ(computed("mi_rank"), 3 * 4 * 3);
  for (const char* figure : {"matrix-15", "count-18", "det-36", "det-detectors-15", "heat-maps-3", "chosen-features-24",
                             "what-hog-keeps-4"}) {
    EXPECT_THAT(scratch.read(std::string("out/") + figure + ".svg"), HasSubstr("From drawn faces")) << figure;
  }
  for (const Record& choice : table("out/choices.csv")) {
    EXPECT_LE(std::stod(choice.at("d_eer_optimistic")), std::stod(choice.at("d_eer")));
  }
  run_on_corpus("mi_selection", small);
  EXPECT_EQ(computed(), 0);
}

TEST_F(Paper, TheAdaptiveEstimatorAndFoldsWorkInTheSweep) {
  run_on_corpus("mi_selection", {"detector=ulbp", "method=cmim,nmifs", "estimator=fraser", "keep=all", "folds=5",
                                 "step=20", "most_ulbp=40"});
  EXPECT_THAT(table("out/choices.csv").front().at("chosen_on_validation"),
              testing::MatchesRegex("(k=[24]0 / ){4}k=[24]0"));
  EXPECT_THAT(values_of("n_bonafide"), ElementsAre("30"));
}

TEST_F(Paper, EveryClassifierIsCompared) {
  run_on_corpus("mi_classifiers");
  EXPECT_THAT(values_of("classifier"),
              ElementsAre("forest", "knn", "logistic", "mlp", "svm_linear", "svm_rbf", "tree"));
  EXPECT_THAT(values_of("classifier", "out/choices.csv"), ElementsAre("logistic", "svm_linear", "svm_rbf"));
}

TEST_F(Paper, EachDatasetIsTrainedAndTestedOn) {
  draw_corpus(30, 2, "other");
  Records rows = table("other/manifest.csv");
  std::ranges::for_each(rows, [](Record& row) { row["dataset"] = "second"; });
  write_table("other/manifest.csv", rows);
  run("cross_dataset", {"manifest=corpus/manifest.csv,other/manifest.csv", "eyes=landmarks", "trees=10"});
  EXPECT_THAT(values_of("train_dataset"), ElementsAre("all", "drawn", "second"));
  EXPECT_THAT(values_of("dataset"), ElementsAre("all", "drawn", "second"));
}

class Choosing : public Program {
 protected:
  // `early` tells the classes apart on the training and validation people, and `late` on the training and test people.
  void SetUp() override {
    std::string text = "subject,label,split,early,late\n";
    for (int person = 0; person < 60; ++person) {
      const int side = person / 20;
      const int label = person % 2;
      const int noise = person / 2 % 2;
      text += fmt::format("p{},{},{},{},{}\n", person, label == 1 ? "morph" : "bonafide",
                          std::array{"train", "validation", "test"}.at(side), side == 2 ? noise : label,
                          side == 1 ? noise : label);
    }
    scratch.write("t.csv", text);
    scratch.write("g.yaml", R"(
params: {choose_on: split.validation}
nodes:
  table: {type: feature_table, path: t.csv}
  split: {type: subject_split, in: table}
  ranking: {type: score_rank, in: table, rows: split.train}
  best: {type: take, in: table, ranking: ranking, count: $k, each: {k: [2, 1]}}
  model: {type: logistic_regression, in: best, rows: split.train}
  scores: {type: predict, in: best, model: model}
  winner: {type: choose, in: scores, over: [k], rows: $choose_on}
  both: {type: cases, axis: which, of: {chosen: winner, swept: scores}}
  results: {type: metrics, in: both, rows: split.test})");
  }
};

TEST_F(Choosing, GoesByTheValidationPeopleAndShowsTheTestBestBesideIt) {
  run("g.yaml");
  EXPECT_EQ(scratch.read("out/choices.csv"),
            "which,dataset,tool,chosen_on_validation,d_eer,best_on_test,d_eer_optimistic\nchosen,t,all,k=1,50.00,k=2,"
            "25.00\n");
}

TEST_F(Choosing, IsUnderTheLeakCheckOnBothSides) {
  EXPECT_THAT(morphflow({"check", "g.yaml", "choose_on=split.train"}).err, HasSubstr("leak: 'winner' would judge"));
  EXPECT_THAT(morphflow({"check", "g.yaml", "choose_on=split.test"}).err,
              HasSubstr("but 'winner' is fitted on person p40"));
}

}  // namespace
}  // namespace morphflow::test
