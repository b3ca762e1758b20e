#include <ranges>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/wavelet/packets.hpp"

namespace morphflow {
namespace {

class Dwt final : public MapNode {
 public:
  static void declare(Declaration<Dwt>& node) {
    node.describe(
        "Undecimated wavelet packets with periodic borders. LL is dropped after the first level and the rest are split "
        "in full, so 3 levels give 48 bands of the image's size, named by their path as LH_HL_HH. A colour image gives "
        "them for R, G and B in turn.",
        "bands: {type: dwt, in: gray, wavelet: haar, levels: 3}");
    const auto families = std::views::keys(wavelet_families());
    node.input("in", &Dwt::in_, {kinds::image}, "Faces.");
    node.param("wavelet", &Dwt::wavelet_, "The family.").one_of({std::from_range, families}).or_default("haar");
    node.param("levels", &Dwt::levels_, "The depth of the tree.").between(1, max_levels).or_default(3);
    node.gives(kinds::planes);
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    const Shape& image = in_.layout.shape;
    std::vector<Entry> bands;
    std::ranges::transform(band_names(levels_, image[2]), std::back_inserter(bands),
                           [](const std::string& name) { return Entry{name}; });
    const Layout planes{.shape = {bands.size(), image[0], image[1]}, .marks = {wavelet_mark(wavelet_, levels_)}};
    return planes.with_entries(std::move(bands));
  }

  void prepare() override { band_count_ = band_names(levels_).size(); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Shape& image = sample[in_].shape();
    Tensor bands = Tensor::of<float>({band_count_ * image[2], image[0], image[1]});
    const std::size_t per_channel = bands.size() / image[2];
    const Tensor planes = planes_of(sample[in_]);
    for (std::size_t channel = 0; channel < image[2]; ++channel) {
      wavelet_packets(planes.slice<float>(channel), image[1], wavelet_families().at(wavelet_), levels_,
                      bands.values<float>().subspan(channel * per_channel, per_channel));
    }
    return bands;
  }

 private:
  Input in_;
  std::string wavelet_;
  int levels_ = 0;
  std::size_t band_count_ = 0;
};

const Registration<Dwt> registration("dwt");

}  // namespace
}  // namespace morphflow
