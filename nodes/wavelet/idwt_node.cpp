#include <opencv2/core/version.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/wavelet/inverse.hpp"
#include "nodes/wavelet/packets.hpp"

namespace morphflow {
namespace {

struct Transform {
  const Wavelet* wavelet;
  int levels;
  std::size_t channels;
};

// Throws InputError unless these are all the bands of a `dwt` node, in its order.
Transform transform_behind(const Layout& bands) {
  for (const auto& [family, wavelet] : wavelet_families()) {
    for (int levels = 1; levels <= max_levels && bands.entries; ++levels) {
      for (const std::size_t channels : {1, 3}) {
        if (bands.marks.contains(wavelet_mark(family, levels)) && bands.names() == band_names(levels, channels)) {
          return {.wavelet = &wavelet, .levels = levels, .channels = channels};
        }
      }
    }
  }
  throw InputError("it needs all the bands of a `dwt` node").at("in");
}

class Idwt final : public MapNode {
 public:
  static void declare(Declaration<Idwt>& node) {
    node.describe(
        "The inverse of `dwt`. That drops the LL band, so this gives the face without it: a plane per colour.",
        "no_ll: {type: idwt, in: bands}");
    node.input("in", &Idwt::in_, {kinds::planes}, "From `dwt`. Any number of levels gives the same, and 1 is fastest.");
    node.uses_library("OpenCV", CV_VERSION);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    return channel_planes(transform_behind(in_.layout).channels, in_.layout.shape[1], in_.layout.shape[2]);
  }

  void prepare() override { transform_ = transform_behind(in_.layout); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Tensor& bands = sample[in_];
    const auto [wavelet, levels, channels] = transform_;
    Tensor planes = Tensor::of<float>({channels, bands.shape()[1], bands.shape()[2]});
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const auto share_of = [&](auto all) {
        return all.subspan(channel * all.size() / channels, all.size() / channels);
      };
      inverse_packets(share_of(bands.values<float>()), bands.shape()[2], *wavelet, levels,
                      share_of(planes.values<float>()));
    }
    return planes;
  }

 private:
  Input in_;
  Transform transform_{};
};

const Registration<Idwt> registration("idwt");

}  // namespace
}  // namespace morphflow
