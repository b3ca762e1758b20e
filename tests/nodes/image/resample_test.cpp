#include "nodes/image/resample.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "nodes/image/bicubic.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

TEST(Bicubic, EqualsOpenCvButForARarePixelAtAnySizeAndBorder) {
  cv::RNG random(5);
  for (int trial = 0; trial < 40; ++trial) {
    const int border = trial % 2 == 0 ? cv::BORDER_REFLECT : cv::BORDER_REPLICATE;
    cv::Mat picture(random.uniform(1, 40), random.uniform(1, 40), trial % 4 < 2 ? CV_8UC1 : CV_8UC3);
    random.fill(picture, cv::RNG::UNIFORM, 0, 256);
    cv::Mat2f places(50, random.uniform(1, 150));
    random.fill(places, cv::RNG::UNIFORM, cv::Scalar(-12, -12), cv::Scalar(2 * picture.cols, 2 * picture.rows));
    cv::Mat expected;
    cv::remap(picture, expected, places, cv::noArray(), cv::INTER_CUBIC, border);
    on_every_target([&] {
      const cv::Mat frame(places.size(), picture.type());
      sample_bicubic(picture, places, border, frame);
      ASSERT_LE(cv::norm(frame, expected, cv::NORM_INF), 1) << trial;
      ASSERT_LE(cv::norm(frame, expected, cv::NORM_L1), 1 + frame.total() / 1000) << trial;
    });
  }
}

TEST(Bicubic, ReadsOnlyThePictureWhereverThePlacesLie) {
  const cv::Mat1b around(30, 30, uchar{0});
  cv::Mat1b picture = around(cv::Rect(10, 10, 7, 5));
  picture = 200;
  const cv::Mat2f places(std::vector<cv::Vec2f>{{NAN, 1}, {1, INFINITY}, {-1e30F, 1e30F}, {-1000.3F, 77.7F}}, true);
  on_every_target([&] {
    for (const int border : {cv::BORDER_REFLECT, cv::BORDER_REPLICATE}) {
      const cv::Mat1b frame(places.size());
      sample_bicubic(picture, places, border, frame);
      EXPECT_EQ(cv::countNonZero(frame != 200), 0);
    }
  });
}

TEST(Resample, KeepsPlacesAndRemovesWhatWouldAlias) {
  cv::Mat1b stripes(1200, 1200);
  stripes.forEach([](uchar& value, const int* at) { value = at[1] % 2 == 0 ? 0 : 200; });
  cv::Mat1b spot(stripes.size(), uchar{0});
  cv::circle(spot, {600, 500}, 40, 255, cv::FILLED);
  for (const double step : {2.9, 9.3}) {
    const cv::Matx23d to_source = similarity({{{30, 20}, {31, 20}}}, {{{600, 500}, {600 + step, 500.3}}});
    const cv::Mat1b frame(64, 64);
    warp_similar(stripes, to_source, cv::BORDER_REFLECT, frame);
    EXPECT_LE(cv::norm(frame, cv::Mat1b(frame.size(), 100), cv::NORM_INF), 5) << step;
    warp_similar(spot, to_source, cv::BORDER_REFLECT, frame);
    const cv::Moments moments = cv::moments(frame);
    EXPECT_NEAR(moments.m10 / moments.m00, 30, 0.05);
    EXPECT_NEAR(moments.m01 / moments.m00, 20, 0.05);
  }
}

}  // namespace
}  // namespace morphflow::test
