// The graphs of the wavelet paper, with narrow networks on drawn faces.

#include <csignal>
#include <thread>

#include <fmt/format.h>

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Differential : public Program {
 protected:
  void SetUp() override { draw_corpus(30); }

  static Words narrow(Words words) {
    words.insert(words.end(), {"manifest=corpus/manifest.csv", "eyes=landmarks", "weights=none", "breadth=0.03",
                               "batch=16", "rate=0.003", "dropout=0"});
    return words;
  }

  [[nodiscard]] bool has_checkpoint() const {
    std::error_code no_cache_yet;
    return std::ranges::any_of(fs::directory_iterator(scratch / "cache", no_cache_yet),
                               [](const auto& file) { return file.path().extension() == ".checkpoint"; });
  }
};

TEST_F(Differential, BandRankingDrawsItsThreeFigures) {
  draw_corpus(20, 2, "other");
  run("band_ranking", {"manifest=corpus/manifest.csv,other/manifest.csv", "eyes=landmarks"});
  const Records ranking = table("out/ranking.csv");
  ASSERT_EQ(ranking.size(), 48);
  EXPECT_THAT(scratch.read("out/entropy-distributions-1.svg"), HasSubstr(ranking[0].at("name") + ", rank 1<"));
  EXPECT_THAT(scratch.read("out/band-tree-1.svg"), AllOf(HasSubstr(">22<"), testing::Not(HasSubstr(">23<"))));
  EXPECT_THAT(scratch.read("out/kld-1.svg"), HasSubstr(ranking[47].at("name")));
}

TEST_F(Differential, AllSixVariantsTrainAndScore) {
  run("wavelet_siamese", narrow({"epochs=1", "batch_rgb66=16"}));
  EXPECT_THAT(values_of("detector"), ElementsAre("bw", "bw22", "bw_no_ll", "rgb", "rgb66", "rgb_no_ll"));
  EXPECT_THAT(values_of("contributor"), ElementsAre("all", "first", "second"));
  EXPECT_EQ(computed("siamese"), 6);
  std::set<std::string> photos;
  for (const Record& row : table("out/scores.csv")) {
    photos.insert({row.at("path"), row.at("live")});
    if (row.at("label") == "morph") {
      EXPECT_EQ(row.at("live_subject"), row.at(row.at("contributor") == "first" ? "subject" : "subject2"));
    }
  }
  EXPECT_EQ(computed("embed"), 6 * photos.size());
  EXPECT_THAT(scratch.read("out/report.html"), HasSubstr("starts from random weights"));
  EXPECT_THAT(scratch.read("out/training-6.svg"), HasSubstr("weights=none"));
}

TEST_F(Differential, ARunThatIsKilledResumesToTheSameScores) {
  const Words words = narrow({"detector=bw22", "epochs=8", "--threads", "1"});
  run("wavelet_siamese", words, "unbroken");
  EXPECT_FALSE(has_checkpoint());
  fs::remove_all(scratch / "cache");

  Words command{"run", shipped("wavelet_siamese"), "--out", "killed"};
  command.append_range(words);
  const int process = start(command);
  for (int waits = 0; waits < 60'000 && !has_checkpoint(); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(process, SIGKILL);
  ASSERT_EQ(finish(process).status, 128 + SIGKILL);
  ASSERT_TRUE(has_checkpoint());

  run("wavelet_siamese", words);
  EXPECT_EQ(scratch.read("out/scores.csv"), scratch.read("unbroken/scores.csv"));
  EXPECT_FALSE(has_checkpoint());
}

TEST_F(Differential, WithoutWeightsTheRunSaysHowToGetThem) {
  assets = scratch / "nothing";
  const Ended ended = morphflow({"run", shipped("wavelet_siamese"), "manifest=corpus/manifest.csv", "eyes=landmarks"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, AllOf(HasSubstr("morphflow fetch facenet"), HasSubstr("weights=none")));
}

TEST_F(Differential, ValidationPeopleAreNeitherTrainedOnNorTested) {
  const auto refusal = [&](const char* validation, const char* test) {
    scratch.write("g.yaml", fmt::format(R"(nodes:
      corpus: {{type: manifest, path: corpus/manifest.csv}}
      pairs: {{type: pair, in: corpus}}
      split: {{type: subject_split, in: pairs, validation: 0.3}}
      faces: {{type: align, in: corpus, detector: landmarks}}
      planes: {{type: planes, in: faces}}
      start: {{type: facenet, weights: none}}
      network: {{type: siamese, in: planes, start: start, rows: split.train, validation: split.{}}}
      vectors: {{type: embed, in: planes, network: network}}
      scores: {{type: distance, in: vectors, rows: split.{}}}
      results: {{type: metrics, in: scores}})",
                                        validation, test));
    return morphflow({"check", "g.yaml"}).err;
  };
  EXPECT_THAT(refusal("validation", "test"), HasSubstr("is sound"));
  EXPECT_THAT(refusal("train", "test"), HasSubstr("in both the training and the validation pairs"));
  EXPECT_THAT(refusal("test", "test"), HasSubstr("leak: 'results' would judge"));
}

TEST_F(Differential, BaselinesAreTestedOnEachDatasetTheirUnionAndOneHeldOut) {
  for (const auto& [name, seed] : {std::pair("other", 2), std::pair("unseen", 3)}) {
    draw_corpus(20, seed, name);
    Records rows = table(fmt::format("{}/manifest.csv", name));
    std::ranges::for_each(rows, [&](Record& row) { row["dataset"] = name; });
    write_table(fmt::format("{}/manifest.csv", name), rows);
  }
  run("differential_baselines",
      {"manifest=corpus/manifest.csv,other/manifest.csv", "test=unseen/manifest.csv", "eyes=landmarks", "weights=none",
       "model=" + (source_folder() / "tests/reference/channels_first.onnx").string()});
  EXPECT_THAT(values_of("detector"), ElementsAre("bsif", "embedding", "facenet", "lbp", "sift", "surf"));
  std::map<std::string, Record> bsif;
  for (const Record& row : table("out/metrics.csv")) {
    if (row.at("detector") == "bsif" && row.at("tool") == "all" && row.at("contributor") == "all") {
      bsif[row.at("dataset")] = row;
    }
  }
  EXPECT_EQ(bsif.at("unseen").at("n_bonafide"), "20");
  EXPECT_EQ(bsif.at("union").at("n_bonafide"), "20");
  EXPECT_EQ(bsif.at("all").at("n_bonafide"), "40");
  EXPECT_LT(std::stod(bsif.at("all").at("d_eer")), 40);
}

TEST_F(Differential, ColourBandsFollowAGreyRankingAndOnnxSeesWhatItIsTold) {
  scratch.write("g.yaml", fmt::format(R"(nodes:
    corpus: {{type: manifest, path: corpus/manifest.csv}}
    faces: {{type: align, in: corpus, detector: landmarks, size: 112}}
    gray: {{type: grayscale, in: faces}}
    ranked: {{type: subgraph, file: {0}/graphs/parts/ranked_bands.yaml, gray: gray, rows: corpus, wavelet: haar, count: 2}}
    bands: {{type: dwt, in: faces}}
    best: {{type: take, in: bands, ranking: ranked, count: 2}}
    of_best: {{type: entropy, in: best}}
    of_all: {{type: entropy, in: bands}}
    plain: {{type: onnx_embed, in: faces, model: {0}/tests/reference/channels_first.onnx, unit: false}}
    other: {{type: onnx_embed, in: faces, model: {0}/tests/reference/channels_last.onnx, unit: false, channels: bgr,
             mean: 100, scale: 0.5}}
    a: {{type: export, in: ranked, file: ranking.csv}}
    b: {{type: export, in: of_best, file: best.csv}}
    c: {{type: export, in: of_all, file: all.csv}}
    d: {{type: export, in: plain, file: plain.csv}}
    e: {{type: export, in: other, file: other.csv}})",
                                      source_folder().string()));
  run("g.yaml");
  const Record all = table("out/all.csv").front();
  const Record best = table("out/best.csv").front();
  for (const char* colour : {"R:", "G:", "B:"}) {
    const std::string band = colour + table("out/ranking.csv")[1].at("name");
    EXPECT_EQ(best.at(band), all.at(band));
  }
  const Record plain = table("out/plain.csv").front();
  EXPECT_GT(std::stod(plain.at("embedding_0")), std::stod(plain.at("embedding_2")) + 5);
  EXPECT_NEAR(std::stod(table("out/other.csv").front().at("embedding_2")),
              (std::stod(plain.at("embedding_0")) - 100) / 2, 1e-2);
}

}  // namespace
}  // namespace morphflow::test
