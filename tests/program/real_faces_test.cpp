#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

using testing::HasSubstr;
using testing::Pair;

class London : public Program {
 protected:
  void SetUp() override {
    if (!has_real_faces()) {
      GTEST_SKIP() << needs_real_faces;
    }
  }
};

TEST_F(London, TheMainJobDetectsMorphsAndOutlivesBadPhotos) {
  run("make_morphs", {}, "corpus");
  Records rows = table("corpus/manifest.csv");
  const std::string good = scratch.read("corpus/" + rows.back()["path"]);
  scratch.write("corpus/truncated.jpg", good.substr(0, good.size() / 2));
  scratch.write("corpus/holed.jpg", std::string(good).erase(good.size() / 2, 4096));
  scratch.write("corpus/empty.jpg", "");
  cv::imwrite(scratch / "corpus/wall.jpg", cv::Mat3b(600, 600, cv::Vec3b(90, 120, 150)));
  cv::imwrite(scratch / "corpus/strip.png", cv::Mat3b(10, 800, cv::Vec3b(90, 120, 150)));
  for (const char* name : {"truncated.jpg", "holed.jpg", "empty.jpg", "missing.jpg", "wall.jpg", "strip.png"}) {
    rows.push_back(rows.back());
    rows.back()["path"] = name;
  }
  write_table("corpus/with_bad.csv", rows);

  run("handcrafted", {"manifest=corpus/with_bad.csv"});
  Record reasons;
  std::ranges::for_each(table("out/failures.csv"),
                        [&](const Record& row) { reasons[row.at("path")] += row.at("reason"); });
  EXPECT_THAT(reasons, testing::ElementsAre(
                           Pair("empty.jpg", "the file is empty"), Pair("holed.jpg", HasSubstr("damaged")),
                           Pair("missing.jpg", HasSubstr("No such file")), Pair("strip.png", HasSubstr("800 x 10")),
                           Pair("truncated.jpg", HasSubstr("cut short")), Pair("wall.jpg", "no face was found")));
  EXPECT_EQ(table("out/metrics.csv").size(), 3 * 4);
  for (const Record& row : table("out/metrics.csv")) {
    EXPECT_EQ(row.at("n_bonafide"), "41");
    EXPECT_LT(std::stod(row.at("d_eer")), row.at("tool") == "retouched" ? 45 : 35) << row.at("detector");
  }

  const std::string failures = scratch.read("out/failures.csv");
  run("handcrafted", {"manifest=corpus/with_bad.csv"});
  EXPECT_EQ(computed(), 0);
  EXPECT_EQ(scratch.read("out/failures.csv"), failures);
}

}  // namespace
}  // namespace morphflow::test
