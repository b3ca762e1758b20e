#include "nodes/degrade/effects.hpp"

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/image/jpeg2000.hpp"

namespace morphflow::test {
namespace {

Tensor textured(int channels) {
  cv::Mat pixels(150, 120, CV_8UC(channels));
  cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, 0, 256);
  cv::GaussianBlur(pixels, pixels, {}, 1);
  return to_tensor(pixels);
}

double psnr(const Tensor& a, const Tensor& b) { return cv::PSNR(as_mat(a), as_mat(b)); }

TEST(Degrading, JpegTakesTheHighestQualityThatFits) {
  const Tensor photo = textured(3);
  const Tensor file = encode_jpeg(photo, 43);
  EXPECT_EQ(through_jpeg(photo, 95, file.size()), decode_photo(file.bytes()));
  EXPECT_EQ(through_jpeg(photo, 43, 1'000'000), decode_photo(file.bytes()));
  EXPECT_THROW(through_jpeg(photo, 95, 100), BadRow);
}

TEST(Degrading, Jpeg2000ComesNearItsQualityAndItsSize) {
  for (const int channels : {1, 3}) {
    const Tensor photo = textured(channels);
    EXPECT_NEAR(psnr(photo, through_jpeg2000(photo, 32, 0)), 32, 1.5);
    EXPECT_NEAR(static_cast<double>(encode_jpeg2000(photo, {.bytes = 3000}).size()), 3000, 150);
    EXPECT_LT(psnr(photo, through_jpeg2000(photo, 50, 1500)), psnr(photo, through_jpeg2000(photo, 50, 3000)));
    EXPECT_THROW(through_jpeg2000(photo, 50, 20), BadRow);
  }
}

TEST(Degrading, NoiseHasItsSigma) {
  const Tensor grey = to_tensor(cv::Mat3b(100, 100, cv::Vec3b(128, 128, 128)));
  Random random(Digest::of("noise"));
  EXPECT_NEAR(psnr(grey, with_noise(grey, 8, random)), 20 * std::log10(255.0 / 8), 0.1);
}

TEST(Degrading, PrintAndScanGrowsFromNothingWithItsStrength) {
  const Tensor photo = textured(3);
  Random random(Digest::of("print"));
  EXPECT_EQ(printed_and_scanned(photo, 0, random), photo);
  EXPECT_GT(psnr(photo, printed_and_scanned(photo, 0.5, random)),
            psnr(photo, printed_and_scanned(photo, 1, random)) + 3);
}

}  // namespace
}  // namespace morphflow::test
