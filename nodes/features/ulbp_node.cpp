#include "nodes/features/grid_descriptor.hpp"
#include "nodes/features/lbp.hpp"

namespace morphflow {
namespace {

class Ulbp final : public GridDescriptor {
 public:
  static void declare(Declaration<Ulbp>& node) {
    node.describe(
        "Histograms of uniform local binary patterns: 59 shares for each radius and cell, named as lbp_r2_b17, or "
        "lbp_r2_x3_y0_b17 in a grid.",
        "texture: {type: ulbp, in: gray, radii: [1, 2, 3, 4, 5, 6, 7, 8]}");
    declare_grid(node, 1);
    node.param("radii", &Ulbp::radii_, "In pixels.").between(1, 64).or_default(Integers{1, 2, 3, 4, 5, 6, 7, 8});
  }

  void check() const override {
    GridDescriptor::check();
    if (radii_.empty() || std::set(radii_.begin(), radii_.end()).size() != radii_.size()) {
      throw InputError("give one or more radii, each once").at("radii");
    }
  }

  [[nodiscard]] Layout layout() const override {
    std::vector<Entry> all;
    for (const int radius : radii_) {
      std::ranges::move(entries(fmt::format("lbp_r{}", radius), uniform_bins), std::back_inserter(all));
    }
    return Layout::features(std::move(all));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const LbpImage image(as_mat(sample[in_]), std::ranges::max(radii_));
    const std::vector<cv::Rect> boxes = cells();
    Tensor features = Tensor::of<float>({radii_.size() * boxes.size() * uniform_bins});
    std::span rest = features.values<float>();
    for (const int radius : radii_) {
      const cv::Mat1b codes = image.codes(radius);
      for (const cv::Rect& box : boxes) {
        uniform_histogram(codes(box), rest.first(uniform_bins));
        rest = rest.subspan(uniform_bins);
      }
    }
    return features;
  }

 private:
  std::vector<int> radii_;
};

const Registration<Ulbp> registration("ulbp");

}  // namespace
}  // namespace morphflow
