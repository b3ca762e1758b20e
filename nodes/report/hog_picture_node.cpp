#include <opencv2/imgproc.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/features/cells.hpp"
#include "nodes/features/inverse_hog.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/learning/normals.hpp"
#include "nodes/report/face_maps.hpp"
#include "nodes/report/figure.hpp"

namespace morphflow {
namespace {

// Each face gives a sample for each of its cells, so this many are plenty.
constexpr std::size_t max_faces_per_class = 100;

class HogPicture final : public OutputNode {
 public:
  static void declare(Declaration<HogPicture>& node) {
    node.describe(
        "Shows HOG features in the report, as glyphs and turned back into a picture by a regression learned from these "
        "rows. It shows the mean of each class, and no single person unless asked.",
        "look: {type: hog_picture, in: shape, faces: gray, rows: split.train}");
    node.input("in", &HogPicture::hog_, {kinds::features}, "From `hog`.");
    node.input("faces", &HogPicture::faces_, {kinds::image}, "The grey faces that it came from.");
    node.param("examples", &HogPicture::examples_, "How many single faces of each class to show too.")
        .between(0, 10)
        .or_default(0);
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    expect_grey_faces(faces_, "faces");
    if (!hog_.layout.entries || orientations_of(*hog_.layout.entries) == 0) {
      throw InputError("these are not the features of a `hog` node").at("in");
    }
  }

  void write(Reader& reader, Writer& writer) const override {
    const Table features = reader.read(hog_, sample_rows());
    const Table faces = reader.read(faces_, features.rows);
    if (faces.rows.empty() || faces.rows != features.rows) {
      throw RunError("the faces that it was to learn from have failed");
    }
    const InverseHog inverse(*hog_.layout.entries, features.data, faces.data);
    const auto show = [&](const std::string& title, std::span<const float> values) {
      Picture glyphs{.title = title};
      Picture inverted{.title = title + ", inverted"};
      draw_glyphs(size_of(faces_.layout), *hog_.layout.entries, values, glyphs);
      cv::cvtColor(inverse.picture_of(values), inverted.pixels, cv::COLOR_GRAY2RGB);
      for (const Picture& picture : {glyphs, inverted}) {
        writer.publish(Figure::of(picture, "What HOG keeps",
                                  "The features as glyphs, and the picture that a regression reads back from them."));
      }
    };
    for (const auto& [label, members] : group_by(features.rows, "label")) {
      const std::vector<double> mean = fit_normals(features.data, members).means;
      show("mean " + label, std::vector<float>(mean.begin(), mean.end()));
      for (const std::size_t row : members | std::views::take(examples_)) {
        show(features.rows[row]->name(), features.data.slice<float>(row));
      }
    }
  }

 private:
  [[nodiscard]] Rows sample_rows() const {
    Rows rows = *hog_.rows;
    std::ranges::sort(rows, {}, [](const RowPtr& row) { return row->id; });
    std::map<bool, std::size_t> taken;
    std::erase_if(rows, [&](const RowPtr& row) { return ++taken[is_morph(*row)] > max_faces_per_class; });
    return rows;
  }

  Input hog_;
  Input faces_;
  std::size_t examples_ = 0;
};

const Registration<HogPicture> registration("hog_picture");

}  // namespace
}  // namespace morphflow
