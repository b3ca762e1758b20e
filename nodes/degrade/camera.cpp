#include "nodes/degrade/camera.hpp"

#include <opencv2/imgproc.hpp>

#include "nodes/degrade/effects.hpp"
#include "nodes/image/image.hpp"

namespace morphflow {
namespace {

// At a strength of 1, the standard deviations of the logarithms of these factors.
constexpr double gamma_spread = 0.2;
constexpr double exposure_spread = 0.1;
constexpr double balance_spread = 0.04;
constexpr double saturation_spread = 0.3;
// Diffuse light and flare leave a face with as little as this of its contrast.
constexpr double least_contrast = 0.45;
constexpr double most_contrast = 1.25;
// What is added of the detail that a blur of so many pixels would take.
constexpr double least_sharpening = -0.9;
constexpr double most_sharpening = 1.2;
constexpr double finest_detail = 0.6;
constexpr double coarsest_detail = 2;
// In grey levels.
constexpr double most_noise = 3;
constexpr double most_denoising = 3;
constexpr double denoised_share = 0.4;
constexpr double noisy_share = 0.3;
constexpr double grey_share = 0.03;

// Multiplies a pixel's brightness by one factor, and its colour by another.
cv::Matx33d mixing(double brightness, double colour) {
  const cv::Matx33d to_grey = cv::Vec3d::all(1) * cv::Matx13d(0.299, 0.587, 0.114);
  return brightness * to_grey + colour * (cv::Matx33d::eye() - to_grey);
}

cv::Mat3f tone_curves(double strength, Random& random) {
  const auto factor = [&](double spread) { return std::exp(strength * spread * random.normal()); };
  const double gamma = factor(gamma_spread);
  const double white = 255 * factor(exposure_spread);
  const cv::Vec3d balance{factor(balance_spread), factor(balance_spread), factor(balance_spread)};
  cv::Mat3f curves(1, 256);
  for (int level = 0; level < curves.cols; ++level) {
    curves(level) = balance * (white * std::pow(level / 255.0, gamma));
  }
  return curves;
}

// Takes away the detail that is weaker than about `level`, and leaves edges alone.
void denoise(cv::Mat& pixels, double level) {
  cv::Mat detail;
  cv::GaussianBlur(pixels, detail, {}, coarsest_detail);
  detail = pixels - detail;
  cv::Mat weights;
  cv::add(detail.mul(detail), cv::Scalar::all(level * level + 1e-6), weights);
  cv::divide(detail, weights, detail, level * level);
  pixels -= detail;
}

void sharpen(cv::Mat& pixels, double strength, Random& random) {
  cv::Mat detail;
  cv::GaussianBlur(pixels, detail, {}, random.uniform(finest_detail, coarsest_detail));
  const auto amount = [&] { return strength * random.uniform(least_sharpening, most_sharpening); };
  const double of_brightness = amount();
  cv::transform(pixels - detail, detail, mixing(of_brightness, amount()));
  pixels += detail;
}

void render(cv::Mat& pixels, double strength, Random& random) {
  const double contrast = std::exp(strength * random.uniform(std::log(least_contrast), std::log(most_contrast)));
  const double saturation = std::exp(strength * saturation_spread * random.normal());
  const cv::Scalar before = cv::mean(pixels);
  cv::transform(pixels, pixels, mixing(contrast, random.uniform() < strength * grey_share ? 0 : saturation));
  pixels += cv::Scalar::all((mixing(1 - contrast, 0) * cv::Vec3d(before[0], before[1], before[2]))[0]);
}

}  // namespace

Tensor as_other_camera(const Tensor& image, double strength, Random& random) {
  cv::Mat pixels;
  cv::LUT(as_mat(image), tone_curves(strength, random), pixels);
  if (random.uniform() < denoised_share) {
    denoise(pixels, strength * random.uniform(0, most_denoising));
  }
  sharpen(pixels, strength, random);
  render(pixels, strength, random);
  if (random.uniform() < noisy_share) {
    cv::Mat grain = normal_noise(pixels.size(), 1, strength * random.uniform(0, most_noise), random);
    cv::cvtColor(grain, grain, cv::COLOR_GRAY2RGB);
    pixels += grain;
  }
  const Tensor result(Element::uint8, image.shape());
  pixels.convertTo(as_mat(result), CV_8U);
  return result;
}

}  // namespace morphflow
