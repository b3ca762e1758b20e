#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "nodes/features/entropy.hpp"
#include "nodes/features/lbp.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

TEST(Entropy, CountsBitsAndKeepsWhatLiesBeyondTheBins) {
  on_every_target([] {
    EXPECT_EQ(shannon_entropy(std::vector<float>(37, 3), Bins::around_zero(1, 256)), 0);
    EXPECT_EQ(shannon_entropy(std::vector<float>{-1e30F, 0, 1, 1e30F}, Bins::around_zero(1, 256)), 2);
    const std::vector<float> close{5.0F, 5.1F, 5.2F, 5.3F};
    EXPECT_EQ(shannon_entropy(close, Bins::spanning(close, 2)), 1);
    EXPECT_EQ(shannon_entropy(std::span(close).first(1), Bins::spanning(std::span(close).first(1), 8)), 0);
  });
}

TEST(Entropy, EqualsPlainCountingAtAnyLength) {
  Random random(Digest::of("entropy"));
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<float> values(1 + random.below(5000));
    std::ranges::generate(values, [&] { return static_cast<float>(std::round(random.normal() * 8 * trial) / 8); });
    std::map<double, double> shares;
    for (const float value : values) {
      shares[std::clamp(std::floor(value + 32.53), 0.0, 63.0)] += 1.0 / static_cast<double>(values.size());
    }
    double expected = 0;
    for (const auto& [bin, share] : shares) {
      expected -= share * std::log2(share);
    }
    on_every_target([&] { ASSERT_NEAR(shannon_entropy(values, Bins::around_zero(1, 64)), expected, 1e-5); });
  }
}

TEST(Lbp, InteriorPixelsEqualScikitImage) {
  const auto expected = reference("patterns");
  const cv::Mat1b image = image_from(expected["image"]);
  on_every_target([&] {
    std::size_t different = 0;
    std::size_t all = 0;
    for (int radius = 1; radius <= 8; ++radius) {
      const cv::Mat1b interior = LbpImage(image, 8).codes(radius)(cv::Rect(8, 8, image.cols - 16, image.rows - 16));
      std::size_t index = 0;
      for (const uchar code : interior) {
        different += uniform_bin(code) != expected["interior_bins"][radius - 1][index++] ? 1 : 0;
      }
      all += index;
    }
    EXPECT_LE(different * 1000, all);
  });
}

TEST(Lbp, AFlatImageHasOneCodeUpToItsBorders) {
  on_every_target([] {
    std::array<float, uniform_bins> shares{};
    uniform_histogram(LbpImage(cv::Mat1b(7, 19, uchar{77}), 8).codes(8), shares);
    EXPECT_EQ(shares[uniform_bin(0xFF)], 1);
  });
}

TEST(Lbp, AnInterpolatedNeighbourThatEqualsTheCentreCountsAsOne) {
  // Along the rising diagonal of this ramp, nothing changes.
  cv::Mat1b ramp(40, 40);
  ramp.forEach([](uchar& value, const int* at) { value = static_cast<uchar>(3 * (at[0] + at[1])); });
  on_every_target([&] {
    for (int radius = 1; radius <= 8; ++radius) {
      EXPECT_EQ(LbpImage(ramp, 8).codes(radius)(20, 20), 0b11100011) << radius;
    }
  });
}

}  // namespace
}  // namespace morphflow::test
