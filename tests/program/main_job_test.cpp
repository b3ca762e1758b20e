// graphs/handcrafted.yaml on drawn faces: what is reused, what repeats, and what is refused.

#include "engine/data/random.hpp"
#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MainJob : public Program {
 protected:
  void SetUp() override {
    draw_corpus();
    rows = table("corpus/manifest.csv");
  }

  Ended handcrafted(Words words = {}, const std::string& manifest = "corpus/manifest.csv") {
    words.insert(words.end(), {"manifest=" + manifest, "eyes=landmarks", "trees=30"});
    return run("handcrafted", words);
  }

  Ended attempt(Words words) {
    words.insert(words.begin(), {"run", shipped("handcrafted"), "eyes=landmarks", "trees=30", "--out", "out"});
    return morphflow(words);
  }

  [[nodiscard]] std::set<Record> scores() const {
    const Records records = table("out/scores.csv");
    return {std::from_range, records};
  }

  Record& first(const std::string& label, const std::string& split) {
    return *std::ranges::find_if(rows, [&](Record& row) { return row["label"] == label && row["split"] == split; });
  }

  Records rows;
};

TEST_F(MainJob, WritesEveryResultInItsDocumentedForm) {
  const Ended ended = handcrafted();
  EXPECT_EQ(ended.out, scratch.read("out/metrics.csv"));
  EXPECT_THAT(
      ended.out,
      testing::StartsWith("detector,dataset,tool,n_bonafide,n_morph,n_failed_bonafide,n_failed_morph,d_eer,d_eer_low,"
                          "d_eer_high,d_eer_worst,bpcer_at_apcer_1,bpcer_at_apcer_5,bpcer_at_apcer_10,"
                          "apcer_at_bpcer_1,apcer_at_bpcer_5,apcer_at_bpcer_10,accuracy,auc,worst_tool,worst_tool_d_"
                          "eer,unsupported\nbands,drawn,blend,8,"));
  EXPECT_EQ(table("out/metrics.csv").size(), 12);
  for (const Record& score : scores()) {
    EXPECT_EQ(score.at("split") + score.at("role"), "testdocument");
  }
  EXPECT_EQ(scratch.read("out/failures.csv"), "path,node,reason\n");
  EXPECT_EQ(record()["format_version"], 1);
  EXPECT_EQ(record()["graph"]["nodes"]["main.forest"]["trees"], 30);
  for (const char* file : {"report.html", "det-1.svg", "kld-1.svg"}) {
    EXPECT_THAT(scratch.read(fs::path("out") / file), HasSubstr("From drawn faces"));
  }
}

TEST_F(MainJob, ComputesNothingAgainAfterAMoveOrAShuffle) {
  handcrafted();
  const auto cold = scores();
  const std::string metrics = scratch.read("out/metrics.csv");
  handcrafted();
  EXPECT_EQ(computed(), 0);
  fs::rename(scratch / "corpus", scratch / "moved here");
  Random(Digest::of("order")).shuffle(rows);
  write_table("moved here/shuffled.csv", rows);
  handcrafted({}, "moved here/shuffled.csv");
  EXPECT_EQ(computed(), 0);
  EXPECT_EQ(scores(), cold);
  EXPECT_EQ(scratch.read("out/metrics.csv"), metrics);
}

TEST_F(MainJob, AChangedPhotoOrLandmarkFileMapsOnePhoto) {
  handcrafted();
  const fs::path photo = "corpus/" + first("morph", "train")["path"];
  scratch.write(photo, scratch.read(photo) + "\n");
  handcrafted();
  EXPECT_EQ(computed("manifest"), 1);
  EXPECT_EQ(computed("hog"), 1);

  const fs::path landmarks = "corpus/" + first("bonafide", "test")["landmarks"];
  scratch.write(landmarks, scratch.read(landmarks) + "\n");
  handcrafted();
  EXPECT_EQ(computed("manifest"), 1);
  EXPECT_EQ(computed("random_forest"), 0);
}

TEST_F(MainJob, ScoresAreTheSameAtAnyThreadOrShardCount) {
  handcrafted({"--threads", "1"});
  const std::string expected = scratch.read("out/scores.csv");
  for (const char* threads : {"2", "7"}) {
    fs::remove_all(scratch / "cache");
    for (const char* cache : {"cold", "warm"}) {
      handcrafted({"--threads", threads});
      EXPECT_EQ(scratch.read("out/scores.csv"), expected) << threads << cache;
    }
  }
  fs::remove_all(scratch / "cache");
  for (const char* stage : {"1", "2", "3", "4"}) {
    for (const char* shard : {"1/3", "2/3", "3/3"}) {
      handcrafted({"--shard", shard, "--stage", stage});
    }
  }
  handcrafted();
  EXPECT_EQ(computed(), 0);
  EXPECT_EQ(scratch.read("out/scores.csv"), expected);
}

TEST_F(MainJob, OneDetectorRunsAloneAndFoldsArePooled) {
  handcrafted({"detector=hog", "folds=5"});
  EXPECT_EQ(computed("dwt") + computed("ulbp"), 0);
  EXPECT_EQ(computed("random_forest"), 5);
  const Records metrics = table("out/metrics.csv");
  EXPECT_EQ(metrics.size(), 4);
  EXPECT_EQ(metrics.back().at("n_bonafide"), "20");
}

TEST_F(MainJob, ASecondContributorOnBothSidesIsRefusedBeforeAnyWork) {
  const std::string person = first("bonafide", "test")["subject"];
  first("morph", "train")["subject2"] = person;
  write_table("corpus/leaky.csv", rows);
  const Ended ended = attempt({"manifest=corpus/leaky.csv"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("leak: person " + person));
  EXPECT_FALSE(fs::exists(scratch / "out"));
}

TEST_F(MainJob, CorporaThatShareSubjectIdsMustStateTheirPopulations) {
  draw_corpus(10, 2, "other");
  EXPECT_EQ(attempt({"train=corpus/manifest.csv", "test=other/manifest.csv"}).status, 0);
  EXPECT_EQ(table("out/metrics.csv").back().at("n_bonafide"), "10");

  std::ranges::for_each(rows, [](Record& row) { row.erase("population"); });
  write_table("corpus/unstated.csv", rows);
  const Ended ended = attempt({"train=corpus/unstated.csv", "test=other/manifest.csv"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, AllOf(HasSubstr("person d0001"), HasSubstr("`population`")));
}

TEST_F(MainJob, AFewFailuresAreCountedAndManyFailTheRun) {
  fs::remove(scratch / "corpus" / first("bonafide", "test")["path"]);
  handcrafted();
  EXPECT_EQ(table("out/metrics.csv").back().at("n_failed_bonafide"), "1");
  EXPECT_EQ(table("out/metrics.csv").back().at("n_bonafide"), "7");

  for (Record& row : rows) {
    if (row["tool"] == "splice") {
      scratch.write("corpus/" + row["path"], "not " + row["path"]);
    }
  }
  const Ended ended = attempt({"manifest=corpus/manifest.csv"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.err, HasSubstr("more than 5 %"));
  EXPECT_EQ(record()["status"], "failed");
  EXPECT_THAT(scratch.read("out/report.html"), HasSubstr("This run failed"));
}

TEST_F(MainJob, UsersTextStaysText) {
  Record odd{{"blend", "<script>{{x}}"}, {"splice", "=1+1"}};
  for (Record& row : rows) {
    row["tool"] = odd.try_emplace(row["tool"], row["tool"]).first->second;
  }
  write_table("corpus/odd.csv", rows);
  handcrafted({}, "corpus/odd.csv");
  EXPECT_THAT(scratch.read("out/report.html"), AllOf(HasSubstr("&lt;script&gt;{{x}}"), Not(HasSubstr("<script>{{"))));
  EXPECT_THAT(scratch.read("out/scores.csv") + scratch.read("out/metrics.csv"),
              AllOf(HasSubstr(",'=1+1,"), Not(HasSubstr(",=1+1"))));
}

TEST_F(MainJob, AMadeCorpusKeepsEachMorphInsideOneFold) {
  Record folds;
  std::map<std::string, int> documents;
  for (Record& row : rows) {
    for (const std::string& person : {row["subject"], row["subject2"].empty() ? row["subject"] : row["subject2"]}) {
      EXPECT_EQ(folds.try_emplace(person, row["fold"]).first->second, row["fold"]);
    }
    documents[row["split"]] += row["label"] == "bonafide" && row["role"] == "document" ? 1 : 0;
  }
  EXPECT_EQ(documents, (std::map<std::string, int>{{"train", 12}, {"test", 8}}));
}

}  // namespace
}  // namespace morphflow::test
