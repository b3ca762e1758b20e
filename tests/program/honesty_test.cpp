// The shortcut audit, degradations, and thresholds that are fixed beforehand, on drawn faces.

#include <ranges>

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

#include "engine/data/random.hpp"
#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Honesty : public Program {
 protected:
  void SetUp() override {
    draw_corpus(60);
    rows = table("corpus/manifest.csv");
  }

  void save_again(const std::string& label, const std::string& extension, int quality) {
    for (Record& row : rows) {
      if (row["label"] == label) {
        const cv::Mat photo = cv::imread(scratch / "corpus" / row["path"]);
        row["path"] += extension;
        cv::imwrite(scratch / "corpus" / row["path"], photo, {cv::IMWRITE_JPEG_QUALITY, quality});
      }
    }
  }

  Ended evaluate(const std::string& graph, Words words = {}) {
    write_table("corpus/edited.csv", rows);
    words.insert(words.end(), {"manifest=corpus/edited.csv", "eyes=landmarks", "detector=bands"});
    return run(graph, words);
  }

  // The tools for which a clue is flagged, or any clue.
  [[nodiscard]] std::set<std::string> flagged(const std::string& clue = "") const {
    std::set<std::string> tools;
    for (const Record& row : table("out/audit.csv")) {
      EXPECT_NE(row.at("flagged"), "untested");
      if (row.at("flagged") == "yes" && (clue.empty() || row.at("clue") == clue)) {
        tools.insert(row.at("tool"));
      }
    }
    return tools;
  }

  // The paths of the photos whose intensities a degradation changes.
  std::set<std::string> changed_by(const std::string& node) {
    scratch.write("spoil.yaml", fmt::format(R"(nodes:
      corpus: {{type: manifest, path: corpus/manifest.csv}}
      split: {{type: subject_split, in: corpus}}
      gray: {{type: grayscale, in: corpus}}
      clean: {{type: align, in: gray, detector: landmarks, size: [8, 8]}}
      spoilt: {{in: clean, {}}}
      faces: {{type: cases, axis: state, of: {{clean: clean, spoilt: spoilt}}}}
      pixels: {{type: intensity, in: faces, cache: true}}
      save: {{type: export, in: pixels, file: pixels.csv}})",
                                            node));
    run("spoil.yaml");
    const auto files = record()["files"]["outputs"].get<Words>();
    const Records clean = table("out/" + files.at(0));
    const Records spoilt = table("out/" + files.at(1));
    std::set<std::string> paths;
    for (std::size_t i = 0; i < clean.size(); ++i) {
      if (clean[i] != spoilt.at(i)) {
        paths.insert(clean[i].at("path"));
      }
    }
    return paths;
  }

  [[nodiscard]] std::set<std::string> paths_in(const std::string& split) const {
    std::set<std::string> paths;
    for (const Record& row : rows) {
      if (row.at("split") == split) {
        paths.insert(row.at("path"));
      }
    }
    return paths;
  }

  Records rows;
};

TEST_F(Honesty, AFoldColumnThatIgnoresPeopleDoesNotFailTheAudit) {
  for (auto [number, row] : std::views::enumerate(rows)) {
    row["fold"] = std::to_string(number % 5);
  }
  evaluate("handcrafted");
  EXPECT_THAT(table("out/audit.csv"), Not(IsEmpty()));
}

TEST_F(Honesty, TheContainerOfAMatchedCorpusPasses) {
  evaluate("handcrafted");
  EXPECT_THAT(flagged("container"), IsEmpty());
  EXPECT_EQ(table("out/audit.csv").size(), 9);
}

TEST_F(Honesty, MorphsAsPngAreFlaggedBesideTheDetectorEvenOnceEqualised) {
  save_again("morph", ".png", 0);
  for (const char* equalise : {"equalise=false", "equalise=true"}) {
    const auto warns = AllOf(HasSubstr("Shortcut in drawn, splice: without the face, the D-EER is 0.0 %"),
                             HasSubstr("best detector (bands) has"));
    EXPECT_THAT(evaluate("handcrafted", {equalise}).err, warns);
    const std::string report = scratch.read("out/report.html");
    EXPECT_THAT(report.substr(0, report.find("<nav>")), warns);
    EXPECT_EQ(flagged("container").size(), 3);
    EXPECT_GT(computed("entropy"), 0);
  }
}

TEST_F(Honesty, AnotherJpegQualityIsFlaggedUntilTheLabelsAreShuffled) {
  save_again("morph", ".jpg", 90);
  save_again("bonafide", ".jpg", 92);
  evaluate("handcrafted");
  EXPECT_EQ(flagged("container").size(), 3);
  Words paths;
  std::ranges::transform(rows, std::back_inserter(paths), [](Record& row) { return row["path"]; });
  Random(Digest::of("labels")).shuffle(paths);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i]["path"] = paths[i];
  }
  EXPECT_THAT(evaluate("handcrafted").err, Not(HasSubstr("Shortcut")));
  EXPECT_THAT(flagged(), IsEmpty());
}

TEST_F(Honesty, ADegradationTakesTheChosenRowsOrAShareOfThem) {
  EXPECT_EQ(changed_by("type: noise, sigma: 20, only: split.test"), paths_in("test"));
  EXPECT_EQ(changed_by("type: noise, sigma: 20, only: split.train"), paths_in("train"));
  const std::set<std::string> some = changed_by("type: blur, sigma: 1, up_to: 3, share: 0.25");
  EXPECT_NEAR(static_cast<double>(some.size()) / static_cast<double>(rows.size()), 0.25, 0.1);
  EXPECT_NE(changed_by("type: blur, sigma: 1, up_to: 3, share: 0.25, seed: 2"), some);
  EXPECT_THAT(changed_by("type: noise, sigma: 20, each_epoch: true"), IsEmpty());
}

TEST_F(Honesty, EveryConditionGivesOtherScores) {
  evaluate("degraded");
  std::map<std::string, std::string> scores;
  std::ranges::for_each(table("out/scores.csv"),
                        [&](const Record& row) { scores[row.at("condition")] += row.at("score"); });
  const auto texts = std::views::values(scores);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), 7);
}

TEST_F(Honesty, RatesAtAFixedThresholdAreThoseOfTheScores) {
  evaluate("fixed_threshold", {"at=bpcer", "percent=10"});
  const Record pooled = table("out/metrics.csv").back();
  double missed = 0;
  for (const Record& row : table("out/scores.csv")) {
    missed += row.at("label") == "morph" && std::stof(row.at("score")) < std::stof(pooled.at("threshold")) ? 1 : 0;
  }
  EXPECT_NEAR(std::stod(pooled.at("apcer_at_threshold")), 100 * missed / std::stod(pooled.at("n_morph")), 1e-3);

  std::string graph = read_file(shipped("fixed_threshold"), 1U << 20U);
  graph.replace(graph.find("split.validation"), 16, "split.test");
  scratch.write("leaky.yaml", graph);
  std::filesystem::create_directory_symlink(source_folder() / "graphs/parts", scratch / "parts");
  EXPECT_THAT(morphflow({"check", "leaky.yaml", "manifest=corpus/manifest.csv", "eyes=landmarks"}).err,
              HasSubstr("leak: 'results'"));
}

}  // namespace
}  // namespace morphflow::test
