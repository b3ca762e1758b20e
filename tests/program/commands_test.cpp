#include <csignal>
#include <thread>

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using Commands = Program;

const std::string entropies = R"(params: {people: 4, file: entropy.h5}
nodes:
  corpus: {type: drawn_faces, people: $people}
  faces: {type: align, in: corpus, detector: landmarks}
  gray: {type: grayscale, in: faces}
  bands: {type: dwt, in: gray}
  entropy: {type: entropy, in: bands}
  dump: {type: export, in: entropy, file: $file}
)";

TEST_F(Commands, TheDemoNeedsNoAssetsAndItsDetectorsLearn) {
  assets = scratch / "none";
  EXPECT_THAT(run("demo", {"people=60"}).err, AllOf(HasSubstr("drawn faces"), HasSubstr("Report: out/report.html")));
  EXPECT_EQ(table("out/metrics.csv").size(), 3 * 4);
  for (const Record& row : table("out/metrics.csv")) {
    EXPECT_LT(std::stod(row.at("d_eer")), row.at("tool") == "blend" ? 30 : 50) << row.at("detector");
  }
}

TEST_F(Commands, AWrongCommandLineHasStatusTwo) {
  for (const Words& words : {Words{}, Words{"rnu"}, Words{"run"}, Words{"run", "absent.yaml"}, Words{"nodes", "dtw"},
                             Words{"fetch", "paris"}, Words{"run", shipped("demo"), "--shard", "4/3"},
                             Words{"run", shipped("demo"), "--threads", "0"},
                             Words{"run", shipped("demo"), "detector=sift"}, Words{"check", shipped("handcrafted")}}) {
    const Ended ended = morphflow(words);
    EXPECT_EQ(ended.status, 2) << testing::PrintToString(words);
    EXPECT_NE(ended.err, "");
  }
}

TEST_F(Commands, CheckFindsWrongShapesAndWritesNothing) {
  EXPECT_EQ(morphflow({"check", shipped("demo")}).status, 0);
  scratch.write("g.yaml", entropies +
                              "  a: {type: hog, in: faces}\n  b: {type: metrics, in: entropy}\n  c: {type: align, in: "
                              "faces, detector: landmarks}");
  EXPECT_THAT(morphflow({"check", "g.yaml"}).err,
              AllOf(HasSubstr("g.yaml:9:22: error: these images are in colour"),
                    HasSubstr("g.yaml:10:26: error: a score is one number"),
                    HasSubstr("g.yaml:11:41: error: landmarks refer to the original photos")));
  EXPECT_FALSE(fs::exists(scratch / "cache") || fs::exists(scratch / "results"));
}

TEST_F(Commands, AMissingAssetNamesTheCommandThatGetsIt) {
  assets = scratch / "none";
  EXPECT_THAT(morphflow({"run", shipped("make_morphs")}).err, HasSubstr("`morphflow fetch london`"));
  scratch.write("g.yaml", entropies + "  eyes: {type: find_eyes, in: corpus}");
  EXPECT_THAT(morphflow({"run", "g.yaml"}).err, HasSubstr("`morphflow fetch yunet`"));
}

TEST_F(Commands, EveryNodeHasAReferenceWithAnExample) {
  scratch.write("types.csv", morphflow({"nodes"}).out);
  ASSERT_GT(table("types.csv").size(), 20);
  for (const Record& node : table("types.csv")) {
    EXPECT_THAT(morphflow({"nodes", node.at("type")}).out, HasSubstr("{type: " + node.at("type")));
  }
  EXPECT_THAT(morphflow({"nodes", "dwt"}).out, HasSubstr("levels: a whole number from 1 to 5; default 3"));
}

TEST_F(Commands, AnExportedTableComesBackAsItWas) {
  scratch.write("g.yaml", entropies);
  scratch.write(
      "back.yaml",
      "params: {from: }\nnodes:\n  t: {type: feature_table, path: $from}\n  x: {type: export, in: t, file: t.csv}");
  run("g.yaml", {"file=entropy.csv"}, "csv");
  run("g.yaml", {}, "h5");
  EXPECT_EQ(table("csv/entropy.csv").size(), 8);
  EXPECT_TRUE(table("csv/entropy.csv").front().contains("HH_LH_HH"));
  for (const char* file : {"from=csv/entropy.csv", "from=h5/entropy.h5"}) {
    run("back.yaml", {file});
    EXPECT_EQ(table("out/t.csv"), table("csv/entropy.csv")) << file;
  }
}

TEST_F(Commands, ARankingIsExportedWithItsNamesAndNanIsAnError) {
  scratch.write("g.yaml", R"(nodes:
    table: {type: feature_table, path: t.csv}
    ranking: {type: mi_rank, in: table, method: cmim, count: 20, bins: 8}
    dump: {type: export, in: ranking, file: ranking.csv})");
  scratch.write("t.csv", "noise,label,Signal\n1,morph,1\n2,morph,1\n1,bonafide,0\n2,bonafide,0\n");
  run("g.yaml");
  EXPECT_EQ(scratch.read("out/ranking.csv"), "rank,name,score\n1,Signal,1\n2,noise,0\n");

  scratch.write("t.csv", "noise,label,Signal\n1,morph,1\n2,morph,\n1,bonafide,0\n");
  const Ended ended = morphflow({"run", "g.yaml", "--out", "out"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("row 2: the feature 'Signal' is NaN"));
  EXPECT_EQ(record()["status"], "done");
}

TEST_F(Commands, ARunReplacesItsOwnFilesAndNobodyElses) {
  scratch.write("g.yaml", entropies);
  scratch.write("out/notes.csv", "mine");
  run("g.yaml");
  run("g.yaml", {"file=other.h5"});
  EXPECT_FALSE(fs::exists(scratch / "out/entropy.h5"));
  EXPECT_THAT(morphflow({"run", "g.yaml", "--out", "out", "file=notes.csv"}).err, HasSubstr("notes.csv is in the way"));
  EXPECT_EQ(scratch.read("out/notes.csv"), "mine");

  draw_corpus(20, 1, "out");
  run("handcrafted", {"manifest=out/manifest.csv", "eyes=landmarks"});
  EXPECT_TRUE(fs::exists(scratch / "out/manifest.csv"));
}

TEST_F(Commands, CtrlCKeepsWhatWasFinished) {
  scratch.write("g.yaml", entropies);
  const int process = start({"run", "g.yaml", "people=100000", "--out", "out"});
  for (int waits = 0; waits < 6000 && !scratch.read("stderr").contains("left"); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  kill(process, SIGINT);
  const Ended ended = finish(process);
  EXPECT_EQ(ended.status, 128 + SIGINT);
  EXPECT_THAT(ended.err, AllOf(HasSubstr("/200000 photos, "), HasSubstr("Interrupted")));
  EXPECT_TRUE(fs::is_empty(scratch / "out"));
  run("g.yaml", {"people=1"});
  EXPECT_EQ(computed(), 0);
}

}  // namespace
}  // namespace morphflow::test
