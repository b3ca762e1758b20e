#include "nodes/degrade/effects.hpp"

#include <complex>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/image/jpeg2000.hpp"
#include "nodes/image/resample.hpp"
#include "nodes/image/resize.hpp"

namespace morphflow {
namespace {

// How far an eye is found from where it is, as a share of a face's width.
constexpr double eye_error = 0.005;

// The print-and-scan model at a strength of 1. Lengths are in pixels, and all else in shares of white.
constexpr double dot_gain = 0.12;
constexpr double lost_range = 0.12;
constexpr double screen_period = 4;
constexpr double screen_depth = 0.08;
constexpr double paper_grain = 0.04;
constexpr double scanner_blur = 1;
constexpr double scanner_noise = 0.008;
// Of the cyan, magenta and yellow screens, in degrees.
constexpr std::array screen_angles{15.0, 75.0, 0.0};

Tensor decoded_like(const Tensor& image, const Tensor& file, std::size_t max_bytes) {
  if (max_bytes > 0 && file.size() > max_bytes) {
    throw BadRow("it does not fit into {} bytes; put a `resize` node first", max_bytes);
  }
  Tensor colour = decode_photo(file.bytes());
  if (image.shape()[2] == 3) {
    return colour;
  }
  Tensor grey(Element::uint8, image.shape());
  cv::cvtColor(as_mat(colour), as_mat(grey), cv::COLOR_RGB2GRAY);
  return grey;
}

// Each cosine of the screen is split by the angle sum, so that it costs two products a pixel.
cv::Mat1f screen_of(cv::Size size, double degrees, Random& random) {
  cv::Mat1f screen(size, 0.0F);
  for (const double angle : {degrees, degrees + 90}) {
    const double radians = angle * std::numbers::pi / 180;
    const double step = 2 * std::numbers::pi / screen_period;
    const double phase = random.uniform(0, 2 * std::numbers::pi);
    std::vector<std::complex<float>> across(size.width);
    for (int x = 0; x < size.width; ++x) {
      across[x] = std::polar(0.5, step * std::cos(radians) * x);
    }
    for (int y = 0; y < size.height; ++y) {
      const std::complex<float> down(std::polar(1.0, phase + step * std::sin(radians) * y));
      for (int x = 0; x < size.width; ++x) {
        screen(y, x) += across[x].real() * down.real() - across[x].imag() * down.imag();
      }
    }
  }
  return screen;
}

}  // namespace

Tensor through_jpeg(const Tensor& image, int quality, std::size_t max_bytes) {
  return decoded_like(image, encode_jpeg_within(image, quality, max_bytes), max_bytes);
}

Tensor through_jpeg2000(const Tensor& image, double psnr, std::size_t max_bytes) {
  Tensor file = encode_jpeg2000(image, {.psnr = psnr});
  // OpenJPEG may pass the size that it aims at by a few bytes.
  for (std::size_t spare = 0; file.size() > max_bytes && spare < max_bytes; spare = 2 * spare + 16) {
    file = encode_jpeg2000(image, {.bytes = max_bytes - spare});
  }
  return decoded_like(image, file, max_bytes);
}

Tensor resaved(const Tensor& image, double scale, int quality, Random& random) {
  const Tensor file = through_jpeg(scaled(image, scale), quality, 0);
  const cv::Size size = as_mat(image).size();
  const auto near_eye = [&](cv::Size within, double side) {
    const double down = random.normal();
    const cv::Point2d error(random.normal(), down);
    return cv::Point2d(side * within.width, within.height / 2.0) + error * (eye_error * within.width);
  };
  const auto near_eyes = [&](cv::Size within) { return std::array{near_eye(within, 0.25), near_eye(within, 0.75)}; };
  const auto found = near_eyes(as_mat(file).size());
  const Tensor result(Element::uint8, image.shape());
  warp_similar(as_mat(file), similarity(near_eyes(size), found), cv::BORDER_REFLECT, as_mat(result));
  return result;
}

Tensor blurred(const Tensor& image, double sigma) {
  if (sigma == 0) {
    return image;
  }
  Tensor result(Element::uint8, image.shape());
  cv::GaussianBlur(as_mat(image), as_mat(result), {}, sigma);
  return result;
}

cv::Mat normal_noise(cv::Size size, int channels, double sigma, Random& random) {
  cv::Mat noise(size, CV_32FC(channels));
  cv::RNG(random.bits()).fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(sigma));
  return noise;
}

Tensor with_noise(const Tensor& image, double sigma, Random& random) {
  const cv::Mat pixels = as_mat(image);
  Tensor result(Element::uint8, image.shape());
  cv::add(pixels, normal_noise(pixels.size(), pixels.channels(), sigma, random), as_mat(result), cv::noArray(), CV_8U);
  return result;
}

Tensor printed_and_scanned(const Tensor& image, double strength, Random& random) {
  const cv::Mat pixels = as_mat(image);
  cv::Mat paper = normal_noise(pixels.size(), 1, strength * paper_grain, random);
  cv::GaussianBlur(paper, paper, {}, 1);
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  for (std::size_t channel = 0; channel < planes.size(); ++channel) {
    cv::Mat ink;
    planes[channel].convertTo(ink, CV_32F, -1.0 / 255, 1);
    // Dots spread, and show, most in the middle tones.
    const cv::Mat middle = ink.mul(1 - ink, 4);
    ink += middle.mul(screen_of(pixels.size(), screen_angles.at(channel), random) * screen_depth + dot_gain, strength);
    const cv::Mat reflected = (1 - strength * lost_range / 2 - ink * (1 - strength * lost_range)) + paper;
    reflected.convertTo(planes[channel], CV_8U, 255);
  }
  const Tensor print(Element::uint8, image.shape());
  cv::merge(planes, as_mat(print));
  return with_noise(blurred(print, strength * scanner_blur), 255 * strength * scanner_noise, random);
}

}  // namespace morphflow
