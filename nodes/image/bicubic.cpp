#include "nodes/image/bicubic.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <hwy/cache_control.h>
#include <opencv2/core.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/image/bicubic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

// The slope of Keys' kernel at a distance of one pixel, as OpenCV has it.
constexpr float slope = -0.75F;
// The pixels along each axis that one place reads.
constexpr std::size_t taps = 4;
// The border that is copied around the picture. A place that lies further out is moved to one of the same colour.
constexpr int margin = 20;
// So many places are worked on at once. It is a multiple of every vector's length.
constexpr std::size_t run = 64;
constexpr std::size_t places_per_prefetch = 4;

template <class T, std::size_t Count>
using Runs = std::array<std::array<T, run>, Count>;

// Folds a place back into a line of that length, unless it is so near that the margin serves it.
HWY_INLINE Vector mirrored(Vector place, float length) {
  const Floats d;
  const auto periods = hn::Floor(hn::Mul(hn::Add(place, hn::Set(d, 0.5F)), hn::Set(d, 0.5F / length)));
  const auto first_period = hn::NegMulAdd(periods, hn::Set(d, 2 * length), place);
  const auto folded = hn::Min(first_period, hn::Sub(hn::Set(d, 2 * length - 1), first_period));
  return hn::IfThenElse(hn::Lt(hn::AbsDiff(place, folded), hn::Set(d, margin - taps)), place, folded);
}

// Writes the weights of the four pixels around each place, from index `i` on. Returns where the first of them is,
// counted from the edge of the margin.
HWY_INLINE auto weigh(Vector place, float length, Runs<float, taps>& weights, std::size_t i) {
  const Floats d;
  const auto one = hn::Set(d, 1);
  place = hn::IfThenElseZero(hn::IsFinite(place), place);
  const auto pixel = hn::Floor(place);
  const auto past = hn::Sub(place, pixel);
  const auto ahead = hn::Sub(one, past);
  const auto square = hn::Mul(past, past);
  const auto first = hn::Mul(hn::Set(d, slope), hn::Mul(past, hn::Mul(ahead, ahead)));
  const auto second = hn::MulAdd(square, hn::MulSub(hn::Set(d, slope + 2), past, hn::Set(d, slope + 3)), one);
  const auto last = hn::Mul(hn::Set(d, slope), hn::Mul(square, ahead));
  hn::StoreU(first, d, &weights[0][i]);
  hn::StoreU(second, d, &weights[1][i]);
  hn::StoreU(hn::Sub(hn::Sub(hn::Sub(one, first), second), last), d, &weights[2][i]);
  hn::StoreU(last, d, &weights[3][i]);
  const auto start = hn::Add(pixel, hn::Set(d, margin - 1));
  return hn::ConvertInRangeTo(Words(), hn::Clamp(start, hn::Zero(d), hn::Set(d, length + 2 * margin - taps)));
}

// A run of places goes through three steps, each of which is a loop of its own.
template <std::size_t Channels>
class Sampler {
 public:
  Sampler(const cv::Mat& picture, int border) : size_(picture.size()), mirrors_(border == cv::BORDER_REFLECT) {
    cv::copyMakeBorder(picture, bordered_, margin, margin, margin, margin, border | cv::BORDER_ISOLATED);
  }

  // `places` holds x and y in turn.
  void sample(const float* places, std::size_t count, std::uint8_t* colours) {
    std::copy_n(places, 2 * count, places_.begin());
    locate(count);
    fetch(count);
    mix(count);
    std::copy_n(colours_.begin(), count * Channels, colours);
  }

 private:
  void locate(std::size_t count) {
    const auto stride = hn::Set(Words(), static_cast<int>(bordered_.step));
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
      Vector x;
      Vector y;
      hn::LoadInterleaved2(Floats(), &places_[2 * i], x, y);
      const auto column = weigh(mirrors_ ? mirrored(x, size_.width) : x, size_.width, across_, i);
      const auto row = weigh(mirrors_ ? mirrored(y, size_.height) : y, size_.height, down_, i);
      hn::StoreU(hn::MulAdd(row, stride, hn::Mul(column, hn::Set(Words(), Channels))), Words(), &corners_[i]);
    }
  }

  // Four pixels are a word for each channel. Plain loads are several times as fast as gather instructions on AMD.
  void fetch(std::size_t count) {
    const std::uint8_t* pixels = bordered_.data;
    const std::size_t stride = bordered_.step;
    // The next line of the frame will read about here.
    for (std::size_t i = 0; i < count; i += places_per_prefetch) {
      hwy::Prefetch(pixels + corners_[i] + taps * stride);
      hwy::Prefetch(pixels + corners_[i] + (taps + 1) * stride);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint8_t* corner = pixels + corners_[i];
      for (std::size_t word = 0; word < taps * Channels; ++word) {
        std::memcpy(&words_[word][i], corner + word / Channels * stride + word % Channels * taps, taps);
      }
    }
  }

  void mix(std::size_t count) {
    const hn::Rebind<std::uint8_t, Floats> narrow;
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
      if constexpr (Channels == 1) {
        hn::StoreU(colour(0, i), narrow, &colours_[i]);
      } else {
        hn::StoreInterleaved3(colour(0, i), colour(1, i), colour(2, i), narrow, &colours_[3 * i]);
      }
    }
  }

  [[nodiscard]] HWY_INLINE auto colour(std::size_t channel, std::size_t i) const {
    const Floats d;
    auto sum = hn::Zero(d);
    for (std::size_t row = 0; row < taps; ++row) {
      auto line = hn::Zero(d);
      for (std::size_t byte = channel; byte < taps * Channels; byte += Channels) {
        const auto words = hn::LoadU(Words(), &words_[row * Channels + byte / taps][i]);
        const auto pixels =
            hn::And(hn::ShiftRightSame(words, 8 * static_cast<int>(byte % taps)), hn::Set(Words(), 0xFF));
        line = hn::MulAdd(hn::ConvertTo(d, pixels), hn::LoadU(d, &across_[byte / Channels][i]), line);
      }
      sum = hn::MulAdd(line, hn::LoadU(d, &down_[row][i]), sum);
    }
    return hn::DemoteTo(hn::Rebind<std::uint8_t, Floats>(), hn::ConvertInRangeTo(Words(), hn::Round(sum)));
  }

  HWY_ALIGN_MAX Runs<float, taps> across_{};
  Runs<float, taps> down_{};
  Runs<std::int32_t, taps * Channels> words_{};
  std::array<std::int32_t, run> corners_{};
  std::array<float, 2 * run> places_{};
  std::array<std::uint8_t, run * Channels> colours_{};
  cv::Mat bordered_;
  cv::Size2f size_;
  bool mirrors_;
};

template <std::size_t Channels>
void sample_with(const cv::Mat& picture, const cv::Mat2f& places, int border, cv::Mat frame) {
  Sampler<Channels> sampler(picture, border);
  for (int y = 0; y < frame.rows; ++y) {
    const std::size_t width = frame.cols;
    for (std::size_t x = 0; x < width; x += run) {
      sampler.sample(places.ptr<float>(y) + 2 * x, std::min(run, width - x), frame.ptr(y) + x * Channels);
    }
  }
}

void sample_frame(const cv::Mat& picture, const cv::Mat2f& places, int border, const cv::Mat& frame) {
  (picture.channels() == 1 ? sample_with<1> : sample_with<3>)(picture, places, border, frame);
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(sample_frame);

}  // namespace

void sample_bicubic(const cv::Mat& picture, const cv::Mat2f& places, int border, const cv::Mat& frame) {
  CV_Assert(picture.type() == frame.type() && (frame.type() == CV_8UC1 || frame.type() == CV_8UC3));
  CV_Assert(places.size() == frame.size());
  HWY_DYNAMIC_DISPATCH(sample_frame)(picture, places, border, frame);
}

}  // namespace morphflow
#endif
