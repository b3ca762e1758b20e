#include "nodes/wavelet/packets.hpp"

#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "nodes/features/entropy.hpp"
#include "nodes/wavelet/inverse.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

std::vector<float> bands_of(const cv::Mat1f& image, const std::string& family, int levels) {
  std::vector<float> bands(band_names(levels).size() * image.total());
  wavelet_packets({image[0], image.total()}, image.cols, wavelet_families().at(family), levels, bands);
  return bands;
}

TEST(Packets, NamesListThePath) {
  EXPECT_THAT(band_names(1), testing::ElementsAre("LH", "HL", "HH"));
  EXPECT_EQ(band_names(3).size(), 48);
  EXPECT_EQ(band_names(3)[11], "LH_HL_HH");
}

TEST(Packets, EveryFamilyEqualsPyWavelets) {
  const auto expected = reference("wavelets");
  const cv::Mat1f image = cv::Mat(image_from(expected["image"]));
  on_every_target([&] {
    for (const auto& [family, wavelet] : wavelet_families()) {
      const std::vector<float> bands = bands_of(image, family, 3);
      for (std::size_t band = 0; band < 48; ++band) {
        for (std::size_t place = 0; place < expected["places"].size(); ++place) {
          const auto [y, x] = expected["places"][place].get<std::pair<std::size_t, std::size_t>>();
          ASSERT_NEAR(bands[band * image.total() + y * image.cols + x], expected["values"][family][band][place], 2e-3)
              << family;
        }
      }
    }
  });
}

TEST(Packets, HaarEntropiesEqualThoseOfPyWaveletsAndSciPy) {
  const auto expected = reference("wavelets");
  const cv::Mat1f image = cv::Mat(image_from(expected["image"]));
  on_every_target([&] {
    const std::vector<float> bands = bands_of(image, "haar", 3);
    for (std::size_t band = 0; band < 48; ++band) {
      const auto values = std::span(bands).subspan(band * image.total(), image.total());
      ASSERT_NEAR(shannon_entropy(values, Bins::around_zero(1, 256)), expected["haar_entropies"][band], 1e-6);
    }
  });
}

TEST(Packets, TheInverseEqualsThatOfPyWaveletsWithoutLL) {
  const auto expected = reference("wavelets");
  const cv::Mat1f image = cv::Mat(image_from(expected["image"]));
  for (const auto& [family, wavelet] : wavelet_families()) {
    for (const int levels : {1, 3}) {
      std::vector<float> without_ll(image.total());
      inverse_packets(bands_of(image, family, levels), image.cols, wavelet, levels, without_ll);
      for (std::size_t place = 0; place < expected["places"].size(); ++place) {
        const auto [y, x] = expected["places"][place].get<std::pair<std::size_t, std::size_t>>();
        EXPECT_NEAR(without_ll[y * image.cols + x], expected["without_ll"][family][place], 2e-3) << family << levels;
      }
    }
  }
}

// The definition, one pixel at a time.
cv::Mat1d filtered(const cv::Mat1d& plane, const std::vector<double>& down, const std::vector<double>& across,
                   int dilation) {
  const int taps = static_cast<int>(down.size());
  const auto wrap = [&](int index, int tap, int length) {
    return ((index + (taps / 2 - tap) * dilation) % length + length) % length;
  };
  cv::Mat1d result(plane.size(), 0.0);
  result.forEach([&](double& sum, const int* at) {
    for (int i = 0; i < taps * taps; ++i) {
      sum += down[i / taps] * across[i % taps] *
             plane(wrap(at[0], i / taps, plane.rows), wrap(at[1], i % taps, plane.cols));
    }
  });
  return result;
}

TEST(Packets, AnySizeFollowsTheDefinitionAndIsTheSameOnEveryTarget) {
  Random random(Digest::of("sizes"));
  for (int trial = 0; trial < 30; ++trial) {
    cv::Mat1f image(static_cast<int>(1 + random.below(9)), static_cast<int>(1 + random.below(40)));
    cv::RNG(random.bits()).fill(image, cv::RNG::UNIFORM, 0, 255);
    const std::string family = trial % 2 == 0 ? "haar" : "db4";
    const auto& [low, high] = wavelet_families().at(family);
    // HL_LH is the sixth of the twelve bands.
    const cv::Mat1d expected = filtered(filtered(cv::Mat(image), low, high, 1), high, low, 2);
    std::vector<float> bands = bands_of(image, family, 2);
    ASSERT_LT(cv::norm(cv::Mat1d(cv::Mat(image.size(), CV_32F, &bands[5 * image.total()])), expected, cv::NORM_INF),
              1e-3);
    on_every_target([&] { ASSERT_EQ(bands_of(image, family, 2), bands); });
  }
}

}  // namespace
}  // namespace morphflow::test
