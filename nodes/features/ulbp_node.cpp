#include "engine/graph/declaration.hpp"
#include "nodes/features/cells.hpp"
#include "nodes/features/lbp.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Ulbp final : public MapNode {
 public:
  static void declare(Declaration<Ulbp>& node) {
    node.describe(
        "Histograms of uniform local binary patterns: 59 shares for each radius and cell, named as lbp_r2_b17, or "
        "lbp_r2_x3_y0_b17 in a grid.",
        "texture: {type: ulbp, in: gray, radii: [1, 2, 3, 4, 5, 6, 7, 8]}");
    node.input("in", &Ulbp::in_, {kinds::image}, "Grey faces.");
    node.param("radii", &Ulbp::radii_, "In pixels.").between(1, 64).or_default(Integers{1, 2, 3, 4, 5, 6, 7, 8});
    node.param("grid", &Ulbp::grid_, "Cells across and down: [8, 1] is 8 vertical strips.")
        .between(1, 64)
        .or_default(Integers{1, 1});
    node.gives(kinds::features);
  }

  void check() const override {
    expect_grey_faces(in_);
    if (radii_.empty() || std::set(radii_.begin(), radii_.end()).size() != radii_.size()) {
      throw InputError("give one or more radii, each once").at("radii");
    }
    if (std::ranges::any_of(cells(), &cv::Rect::empty)) {
      throw InputError("the grid has more cells than the face has pixels").at("grid");
    }
  }

  [[nodiscard]] Layout layout() const override {
    const std::vector<cv::Rect> boxes = cells();
    std::vector<Entry> entries;
    for (const int radius : radii_) {
      for (std::size_t i = 0; i < boxes.size(); ++i) {
        const std::string cell = boxes.size() == 1 ? "" : fmt::format("_x{}_y{}", i % grid_[0], i / grid_[0]);
        const auto region = boxes.size() == 1 ? std::nullopt : std::optional(region_of(boxes[i], size_of(in_.layout)));
        for (std::size_t bin = 0; bin < uniform_bins; ++bin) {
          entries.push_back({.name = fmt::format("lbp_r{}{}_b{}", radius, cell, bin), .region = region});
        }
      }
    }
    return Layout::features(std::move(entries));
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
  [[nodiscard]] std::vector<cv::Rect> cells() const {
    const cv::Size face = size_of(in_.layout);
    const auto corner = [&](int x, int y) { return cv::Point(face.width * x / grid_[0], face.height * y / grid_[1]); };
    std::vector<cv::Rect> boxes;
    for (int y = 0; y < grid_[1]; ++y) {
      for (int x = 0; x < grid_[0]; ++x) {
        boxes.emplace_back(corner(x, y), corner(x + 1, y + 1));
      }
    }
    return boxes;
  }

  Input in_;
  std::vector<int> radii_;
  Size grid_{};
};

const Registration<Ulbp> registration("ulbp");

}  // namespace
}  // namespace morphflow
