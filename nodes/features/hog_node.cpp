#include "engine/graph/declaration.hpp"
#include "nodes/features/cells.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

class Hog final : public MapNode {
 public:
  static void declare(Declaration<Hog>& node) {
    node.describe(
        "Histograms of oriented gradients, from central differences, with each cell normalised by itself. They are "
        "named as hog_x3_y7_o2.",
        "shape: {type: hog, in: gray, cells: [10, 12], orientations: 9}");
    node.input("in", &Hog::in_, {kinds::image}, "Grey faces. Pixels that do not fill a cell are left off the edges.");
    node.param("cells", &Hog::cells_, "Across and down.").between(1, 256).or_default(Integers{10, 12});
    node.param("orientations", &Hog::orientations_, "Bins over 180 degrees.").between(2, 36).or_default(9);
    node.gives(kinds::features);
    node.uses_library("OpenCV", CV_VERSION);
  }

  void check() const override {
    expect_grey_faces(in_);
    if (std::min(cell().width, cell().height) < 2) {
      throw InputError("a cell must be at least 2 pixels wide and high").at("cells");
    }
  }

  // OpenCV goes through the cells column by column.
  [[nodiscard]] Layout layout() const override {
    std::vector<Entry> entries;
    for (int x = 0; x < cells_[0]; ++x) {
      for (int y = 0; y < cells_[1]; ++y) {
        const cv::Rect box(window().tl() + cv::Point(x * cell().width, y * cell().height), cell());
        for (int bin = 0; bin < orientations_; ++bin) {
          entries.push_back(
              {.name = fmt::format("hog_x{}_y{}_o{}", x, y, bin), .region = region_of(box, size_of(in_.layout))});
        }
      }
    }
    return Layout::features(std::move(entries));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return Tensor::from(vision().hog(as_mat(sample[in_])(window()), cell(), orientations_));
  }

 private:
  [[nodiscard]] cv::Size cell() const {
    return {size_of(in_.layout).width / cells_[0], size_of(in_.layout).height / cells_[1]};
  }

  [[nodiscard]] cv::Rect window() const {
    const cv::Size size(cell().width * cells_[0], cell().height * cells_[1]);
    return {cv::Point(size_of(in_.layout) - size) / 2, size};
  }

  Input in_;
  Size cells_{};
  int orientations_ = 0;
};

const Registration<Hog> registration("hog");

}  // namespace
}  // namespace morphflow
