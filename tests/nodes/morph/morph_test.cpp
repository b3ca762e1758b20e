#include <gmock/gmock.h>
#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "nodes/face/drawing.hpp"
#include "nodes/image/resample.hpp"
#include "nodes/morph/spline.hpp"
#include "nodes/morph/tools.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

class Morphing : public testing::Test {
 protected:
  Morphing() {
    for (const std::uint64_t person : {1, 4}) {
      const Drawing drawing{.person = digest_of(person), .capture = digest_of(person, "a"), .size = {480, 600}};
      draw_face(drawing, photos.emplace_back(drawing.size, CV_8UC3));
      faces.push_back(drawn_landmarks(drawing));
    }
    shape = frame.mean_shape(faces);
    host = warp_to_shape(photos[0], faces[0], shape, frame);
    guest = warp_to_shape(photos[1], faces[1], shape, frame);
  }

  [[nodiscard]] cv::Mat cheek(const cv::Mat& picture) const {
    return picture(cv::Rect(cv::Point(frame.eyes()[0]) + cv::Point(-20, 25), cv::Size(30, 30)));
  }

  [[nodiscard]] double sharpness(const cv::Mat& picture) const {
    cv::Mat edges;
    cv::Laplacian(cheek(picture), edges, CV_32F);
    return cv::norm(edges);
  }

  Frame frame{.size = {400, 500}, .eye_distance = 110};
  std::vector<cv::Mat> photos;
  std::vector<Landmarks> faces;
  Landmarks shape;
  cv::Mat host;
  cv::Mat guest;
};

TEST_F(Morphing, EachLandmarkGoesToItsPlaceInTheMeanShape) {
  for (const Warp warp : {Warp::triangles, Warp::spline}) {
    for (const std::size_t point : {0, 8, 19, 33, 48}) {
      cv::Mat1b spot(photos[0].size(), uchar{0});
      cv::circle(spot, faces[0][point] * 16, 14, 255, cv::FILLED, cv::LINE_AA, 4);
      const cv::Moments moments = cv::moments(warp_to_shape(spot, faces[0], shape, frame, warp));
      EXPECT_LT(cv::norm(cv::Point2d(moments.m10, moments.m01) / moments.m00 - shape[point]), 0.6) << point;
    }
  }
}

TEST(Spline, EqualsSciPysAndOutlivesPointsOnTopOfEachOther) {
  const nlohmann::json expected = reference("spline");
  const auto points = [&](const char* name) {
    Landmarks all;
    std::ranges::for_each(expected[name], [&](const auto& point) { all.emplace_back(point[0], point[1]); });
    return all;
  };
  Landmarks from = points("from");
  Landmarks to = points("to");
  from.push_back(from.front());
  to.push_back(to.front());
  const cv::Mat2f map = spline_map(from, to, {400, 300});
  for (const auto [pixel, image] : std::views::zip(points("pixels"), points("images"))) {
    EXPECT_LT(cv::norm(cv::Point2d(map(pixel)[0], map(pixel)[1]) - image), 0.05) << pixel;
  }
}

TEST_F(Morphing, ABonaFidePhotoIsOnlyTurnedAndScaledButByTheSameFilter) {
  const cv::Mat3b turned(frame.size);
  warp_similar(photos[0], similarity(frame.eyes(), eyes_of(faces[0])), cv::BORDER_REPLICATE, turned);
  const cv::Mat warped = warp_to_shape(photos[0], faces[0], frame.mean_shape({faces[0]}), frame);
  EXPECT_LT(cv::norm(warped, turned, cv::NORM_L1) / static_cast<double>(turned.total()), 0.3);
  EXPECT_LT(cv::norm(warped, turned, cv::NORM_INF), 10);
}

TEST_F(Morphing, ASpliceHasTheBlendedFaceInTheHostsFrame) {
  const cv::Mat blend = finish_morph("blend", host, guest, shape);
  const cv::Mat splice = finish_morph("splice", host, guest, shape);
  const cv::Rect hair(0, 0, 400, 100);
  EXPECT_LE(cv::norm(cheek(splice), cheek(blend), cv::NORM_INF), 1);
  EXPECT_EQ(cv::norm(splice(hair), host(hair)), 0);
  EXPECT_GT(cv::norm(blend(hair), host(hair)), 0);
}

TEST_F(Morphing, RetouchingRestoresTheHostsColourAndSharpness) {
  const cv::Mat splice = finish_morph("splice", host, guest, shape);
  const cv::Mat retouched = finish_morph("retouched", host, guest, shape);
  const auto tint = [&](const cv::Mat& picture) { return cv::norm(cv::mean(cheek(picture)) - cv::mean(cheek(host))); };
  EXPECT_LT(tint(retouched), tint(splice) / 2);
  EXPECT_LT(std::abs(sharpness(retouched) - sharpness(host)), std::abs(sharpness(splice) - sharpness(host)));
}

}  // namespace
}  // namespace morphflow::test
