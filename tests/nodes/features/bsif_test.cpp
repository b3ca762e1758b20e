#include "nodes/features/bsif.hpp"

#include <gmock/gmock.h>

namespace morphflow::test {
namespace {

TEST(Bsif, IcaFindsTheFiltersThatUndoAKnownMixture) {
  Random random(Digest::of("mixture"));
  cv::Mat1f sources(20'000, 4);
  std::generate_n(sources[0], sources.total(), [&] { return static_cast<float>(std::pow(random.normal(), 3)); });
  cv::Mat1f patterns(4, 9);
  std::generate_n(patterns[0], patterns.total(), [&] { return static_cast<float>(random.normal()); });
  const cv::Mat1f filters = independent_filters(cv::Mat(sources * patterns + 100), 4, random);

  std::set<int> found;
  for (int i = 0; i < 4; ++i) {
    const cv::Mat1f responses = cv::Mat(cv::abs(filters.row(i) * patterns.t()));
    const std::span all(responses[0], responses.total());
    const auto strongest = std::ranges::max_element(all);
    found.insert(static_cast<int>(strongest - all.begin()));
    EXPECT_GT(*strongest / cv::norm(responses), 0.999);
    EXPECT_NEAR(cv::sum(filters.row(i))[0], 0, 1e-4);
  }
  EXPECT_EQ(found.size(), 4);
}

TEST(Bsif, CodesFollowTheirDefinition) {
  cv::Mat1b image(13, 17);
  cv::Mat1f filters(6, 25);
  cv::RNG random(1);
  random.fill(image, cv::RNG::UNIFORM, 0, 256);
  random.fill(filters, cv::RNG::NORMAL, 0, 1);
  filters -= cv::mean(filters);
  const cv::Mat1w codes = bsif_codes(image, filters);
  for (int pixel = 0; pixel < 13 * 17; ++pixel) {
    unsigned expected = 0;
    for (int bit = 0; bit < 6; ++bit) {
      double response = 0;
      for (int tap = 0; tap < 25; ++tap) {
        response += 1.0 * filters(bit, tap) * image((pixel / 17 + tap / 5 + 11) % 13, (pixel % 17 + tap % 5 + 15) % 17);
      }
      expected |= response > 0 ? 1U << bit : 0;
    }
    ASSERT_EQ(codes(pixel), expected) << pixel;
  }
}

}  // namespace
}  // namespace morphflow::test
