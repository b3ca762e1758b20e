#include "engine/data/value.hpp"
#include "nodes/features/bsif.hpp"
#include "nodes/features/grid_descriptor.hpp"
#include "nodes/features/histogram.hpp"

namespace morphflow {
namespace {

class Bsif final : public GridDescriptor {
 public:
  static void declare(Declaration<Bsif>& node) {
    node.describe("Histograms of binarized statistical image features: for n filters, 2^n shares in each cell.",
                  "texture: {type: bsif, in: gray, filters: filters}");
    declare_grid(node, 1);
    node.input("filters", &Bsif::filters_, {kinds::filters}, "From `bsif_filters`.");
    node.uses_library("OpenCV", CV_VERSION);
  }

  [[nodiscard]] Layout layout() const override { return Layout::features(entries("bsif", bins())); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    Tensor filters = filters_.value->arrays.at("filters");
    const cv::Mat1f weights(static_cast<int>(filters.shape()[0]), static_cast<int>(filters.slice<float>(0).size()),
                            filters.values<float>().data());
    const cv::Mat1w codes = bsif_codes(as_mat(sample[in_]), weights);
    std::vector<float> shares;
    for (const cv::Rect& cell : cells()) {
      Histogram histogram(bins());
      for (int y = cell.y; y < cell.br().y; ++y) {
        histogram.add(std::span<const ushort>(&codes(y, cell.x), cell.width));
      }
      std::ranges::transform(histogram.counts(), std::back_inserter(shares), [&](std::uint32_t count) {
        return static_cast<float>(count) / static_cast<float>(cell.area());
      });
    }
    return Tensor::from(shares);
  }

 private:
  [[nodiscard]] std::size_t bins() const { return std::size_t{1} << filters_.layout.shape[0]; }

  Input filters_;
};

const Registration<Bsif> registration("bsif");

}  // namespace
}  // namespace morphflow
