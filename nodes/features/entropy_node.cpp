#include "engine/graph/declaration.hpp"
#include "nodes/features/entropy.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Entropy final : public MapNode {
 public:
  static void declare(Declaration<Entropy>& node) {
    node.describe("Shannon entropy of each band, in bits.", "entropy: {type: entropy, in: bands, bins: 256}");
    node.input("in", &Entropy::bands_, {kinds::planes}, "Wavelet bands.");
    node.param("bins", &Entropy::bins_, "Histogram bins per band.").between(2, 4096).or_default(256);
    node.choice(
        "binning", &Entropy::is_fixed_, {{"fixed", true}, {"minmax", false}},
        "Bins around zero that all photos share, whose outermost take what lies beyond; or each band's own range.");
    node.param("width", &Entropy::width_, "Of a fixed bin, in grey levels.").between(0.001, 1000).or_default(1.0);
    node.gives(kinds::features);
  }

  [[nodiscard]] Layout layout() const override {
    return {.shape = {bands_.layout.shape[0]}, .entries = bands_.layout.entries};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    Tensor entropies = Tensor::of<float>({bands_.layout.shape[0]});
    for (std::size_t i = 0; i < entropies.size(); ++i) {
      const auto band = sample[bands_].slice<float>(i);
      entropies.values<float>()[i] =
          shannon_entropy(band, is_fixed_ ? Bins::around_zero(width_, bins_) : Bins::spanning(band, bins_));
    }
    return entropies;
  }

 private:
  Input bands_;
  std::size_t bins_ = 0;
  bool is_fixed_ = true;
  float width_ = 0;
};

const Registration<Entropy> registration("entropy");

}  // namespace
}  // namespace morphflow
