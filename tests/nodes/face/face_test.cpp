#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/face.hpp>

#include "nodes/assets/assets.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/face/drawing.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/vision/mtcnn.hpp"
#include "nodes/vision/yunet.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::HasSubstr;

TEST(Landmarks, ReadAsTemAndPtsFilesAreSaved) {
  const Landmarks five{{1.5, 2}, {30, 4}, {5, 6}, {7, 8}, {9, -10}};
  EXPECT_EQ(parse_landmarks(pts_text(five)), five);
  EXPECT_EQ(parse_landmarks("\xEF\xBB\xBF"
                            "5\r\n1.5\t2\r\n30 4\r\n\r\n5, 6\r\n7 8 \r\n9 -1e1\r\n44\r\n0\r\n"),
            five);
}

TEST(Landmarks, AFileThatCannotBeRightSaysWhy) {
  const auto refusal = [](std::string_view text) { return error_of<BadRow>([&] { parse_landmarks(text); }); };
  EXPECT_THAT(refusal(""), HasSubstr("not a .tem or .pts"));
  EXPECT_THAT(refusal("5\n1 2\n3 4"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("5\n1 nan"), HasSubstr("not a .tem or .pts"));
  EXPECT_THAT(refusal("77\n1 2"), HasSubstr("77 points"));
  EXPECT_THAT(refusal("5\n1,5\t2,5\n"), HasSubstr("write numbers as 123.5"));
}

TEST(Drawing, RepeatsAndHasItsPupilsAtItsLandmarks) {
  const auto draw = [](const Drawing& drawing) {
    cv::Mat3b picture(drawing.size);
    draw_face(drawing, picture);
    return picture;
  };
  for (std::uint64_t person = 0; person < 10; ++person) {
    const Drawing drawing{.person = digest_of(person), .capture = digest_of(person, "a"), .size = {320, 400}};
    const cv::Mat3b picture = draw(drawing);
    EXPECT_EQ(cv::norm(picture, draw(drawing)), 0);
    for (const cv::Point eye : eyes_of(drawn_landmarks(drawing))) {
      EXPECT_LT(picture(eye)[0], 40);
    }
  }
}

class RealFaces : public testing::TestWithParam<std::string> {
 protected:
  struct Photo {
    cv::Mat pixels;
    Eyes eyes;
  };

  void SetUp() override {
    if (!has_real_faces()) {
      GTEST_SKIP() << needs_real_faces;
    }
    if (GetParam() == "yunet") {
      detector = std::make_unique<Yunet>(read_model("yunet").front());
    } else {
      detector = std::make_unique<Mtcnn>(read_model("mtcnn"), 0);
    }
  }

  static Photo load(std::filesystem::path path) {
    path = real_assets() / "london/neutral_front" / path;
    return {.pixels = as_mat(decode_photo(read_file(path, RowFile::max_bytes))).clone(),
            .eyes = eyes_of(parse_landmarks(read_file(path.replace_extension("tem"), RowFile::max_bytes)))};
  }

  // As a share of the eye distance, where the photo was scaled and then shifted.
  [[nodiscard]] double eye_error(const cv::Mat& picture, const Eyes& eyes, double scale = 1,
                                 cv::Point2d shift = {}) const {
    const Eyes found = detector->find_eyes(picture);
    const auto miss = [&](std::size_t eye) { return cv::norm(found.at(eye) - (eyes.at(eye) * scale + shift)); };
    return (miss(0) + miss(1)) / 2 / (scale * cv::norm(eyes[1] - eyes[0]));
  }

  std::unique_ptr<FaceDetector> detector;
};

INSTANTIATE_TEST_SUITE_P(Detectors, RealFaces, testing::Values("yunet", "mtcnn"));

TEST_P(RealFaces, EveryLondonAndCanadaFaceIsFoundNearItsLandmarks) {
  std::vector<double> errors;
  std::size_t smiling = 0;
  for (const char* set : {"london", "canada"}) {
    for (const Row& row : read_fetched_set(set)) {
      const std::filesystem::path path = row.file("path")->path;
      if (row["landmarks"].empty()) {
        const Eyes eyes = detector->find_eyes(as_mat(decode_photo(read_file(path, RowFile::max_bytes))));
        smiling += eyes[1].x - eyes[0].x > 150 ? 1 : 0;
      } else {
        const Photo photo = load(path);
        EXPECT_LT(errors.emplace_back(eye_error(photo.pixels, photo.eyes)), 0.15) << path;
      }
    }
  }
  EXPECT_EQ(smiling + errors.size(), 244);
  EXPECT_LT(cv::mean(errors)[0], GetParam() == "yunet" ? 0.06 : 0.03);
}

TEST(YunetNetwork, FindsWhatOpenCvsDetectorFinds) {
  if (!has_real_faces()) {
    GTEST_SKIP() << needs_real_faces;
  }
  const std::string model = read_model("yunet").front();
  const YunetNetwork network(model);
  cv::Mat pair;
  const auto read = [](const char* name) { return cv::imread(real_assets() / "london/neutral_front" / name); };
  cv::hconcat(read("001_03.jpg"), read("004_03.jpg"), pair);
  for (const cv::Size size : {cv::Size(224, 112), cv::Size(301, 170), cv::Size(640, 320)}) {
    cv::Mat picture;
    cv::resize(pair, picture, size);
    cv::Mat1f expected;
    cv::FaceDetectorYN::create("onnx", {model.begin(), model.end()}, {}, size, 0.7F)->detect(picture, expected);
    cv::cvtColor(picture, picture, cv::COLOR_BGR2RGB);
    const std::vector<YunetNetwork::Face> faces = network.faces_in(picture);
    ASSERT_THAT(faces, testing::AllOf(testing::SizeIs(2), testing::SizeIs(expected.rows)));
    for (int i = 0; i < expected.rows; ++i) {
      const auto& [box, eyes] = faces[i];
      const std::vector found{box.x, box.y, box.width, box.height, eyes[0].x, eyes[0].y, eyes[1].x, eyes[1].y};
      EXPECT_THAT(found, testing::Pointwise(testing::DoubleNear(0.001), std::span(expected[i], found.size())));
    }
  }
}

TEST_P(RealFaces, OfSeveralFacesTheLargestIsUsed) {
  const Photo large = load("001_03.jpg");
  cv::resize(load("004_03.jpg").pixels(cv::Rect(350, 250, 650, 850)), large.pixels(cv::Rect(0, 0, 390, 510)),
             {390, 510});
  EXPECT_LT(eye_error(large.pixels, large.eyes), 0.12);
}

TEST_P(RealFaces, AFaceAtTheEdgeOrFillingTheFrameOrFarAwayIsFound) {
  const Photo photo = load("001_03.jpg");
  for (const cv::Rect crop : {cv::Rect(480, 0, 870, 1350), cv::Rect(0, 520, 1350, 830), cv::Rect(470, 520, 420, 440)}) {
    EXPECT_LT(eye_error(photo.pixels(crop), photo.eyes, 1, -crop.tl()), 0.15) << crop;
  }
  const cv::Mat3b scene(3000, 4000, cv::Vec3b(200, 200, 200));
  cv::resize(photo.pixels, scene(cv::Rect(2000, 900, 540, 540)), {540, 540}, 0, 0, cv::INTER_AREA);
  EXPECT_LT(eye_error(scene, photo.eyes, 0.4, {2000, 900}), 0.12);
}

TEST_P(RealFaces, TheEyesDoNotDependOnWhatTheDetectorSawBefore) {
  const Photo photo = load("001_03.jpg");
  const Eyes first = detector->find_eyes(photo.pixels);
  EXPECT_THROW((void)detector->find_eyes(cv::Mat3b(300, 700, cv::Vec3b(9, 9, 9))), BadRow);
  EXPECT_EQ(detector->find_eyes(photo.pixels), first);
}

}  // namespace
}  // namespace morphflow::test
