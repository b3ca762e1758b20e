#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/morph/corpus_rows.hpp"
#include "nodes/morph/tools.hpp"

namespace morphflow {
namespace {

std::vector<Landmarks> landmarks_of_each(const Rows& rows) {
  std::vector<Landmarks> faces;
  std::ranges::transform(rows, std::back_inserter(faces), [](const RowPtr& row) { return landmarks_of(*row); });
  return faces;
}

struct MeanShape final : KnownLandmarks {
  MeanShape(Rows of, const Frame& in) : parents(std::move(of)), frame(in) {}
  [[nodiscard]] Landmarks landmarks() const override { return frame.mean_shape(landmarks_of_each(parents)); }

  Rows parents;
  Frame frame;
};

class Morph final : public RowsNode, public BatchMapNode {
 public:
  static void declare(Declaration<Morph>& node) {
    node.describe(
        "Makes a corpus from bona fide photos with landmarks. It deals people into stratified folds, pairs look-alikes "
        "within each, and morphs every pair with every tool. The bona fide photos get the same frame and resampling. "
        "Rows get a `fold`, and a `split` of three fifths of the folds for training, unless they have their own.",
        "made: {type: morph, in: corpus, size: [900, 900]}");
    node.input("in", &Morph::in_, {kinds::image}, "Photos. Documents need 68 or 189 landmarks; live photos need none.")
        .of_parents();
    node.input("landmarks", &Morph::landmarks_, {kinds::landmarks}, "From `find_landmarks`, in place of their files.")
        .optional()
        .of_parents();
    node.param("tools", &Morph::tools_,
               "blend averages the whole frames; splice sets the blended face into one contributor; retouched also "
               "restores that contributor's colour and sharpness. Those warp by triangles; spline warps by a "
               "thin-plate spline, and sets the face in with that contributor's shading.")
        .one_of(morph_tools)
        .or_default(Texts{"blend", "splice", "retouched"})
        .outside_key();
    node.param("partners", &Morph::partners_, "How many look-alikes each person picks.")
        .between(1, 100)
        .or_default(5)
        .outside_key();
    node.param("folds", &Morph::folds_, "How many groups the people are dealt into.")
        .between(2, 100)
        .or_default(5)
        .outside_key();
    node.param("seed", &Morph::seed_, "Decides who is in which fold.").or_default(1).outside_key();
    node.param("size", &Morph::size_, "Of every photo, in pixels.").between(64, 4096).or_default(Integers{900, 900});
    node.param("eye_share", &Morph::eye_share_, "The eye distance as a share of the width.")
        .between(0.05, 0.4)
        .or_default(0.18);
    node.reads_file("landmarks");
    node.uses_library("OpenCV", CV_VERSION);
    node.not_cached();
  }

  void check() const override {
    expect_unmoved(in_, "in");
    if (tools_.empty() || std::set(tools_.begin(), tools_.end()).size() != tools_.size()) {
      throw InputError("name one or more tools, each once").at("tools");
    }
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    std::vector<Row> rows = plan_morph_corpus(*in_.rows,
                                              {.tools = tools_,
                                               .partners = partners_,
                                               .folds = folds_,
                                               .seed = seed_,
                                               .finds_landmarks = landmarks_.connected},
                                              planning);
    for (Row& row : rows) {
      if (std::ranges::all_of(row.parents, [](const RowPtr& parent) { return has_landmarks(*parent); })) {
        row.origin = std::make_shared<const MeanShape>(row.parents, frame());
      }
    }
    return {{.rows = share_rows(std::move(rows))}};
  }

  [[nodiscard]] Layout layout() const override { return image_layout(size_[1], size_[0], in_.layout.shape[2]); }

  // The morphs of one pair arrive side by side, and share its warps.
  [[nodiscard]] std::size_t batch_size() const override { return tools_.size(); }

  [[nodiscard]] std::vector<Tensor> map_batch(std::span<const Sample> samples) const override {
    std::vector<Tensor> made;
    const Row* last = nullptr;
    Warped warped;
    for (const Sample& sample : samples) {
      const Row& row = *sample.row;
      if (last == nullptr || last->parents != row.parents || warp_of((*last)["tool"]) != warp_of(row["tool"])) {
        warped = warp_parents(sample);
      }
      last = &row;
      made.push_back(to_tensor(is_morph(row)
                                   ? finish_morph(row["tool"], warped.photos[0], warped.photos[1], warped.shape)
                                   : warped.photos[0]));
    }
    return made;
  }

 private:
  struct Warped {
    Landmarks shape{};
    std::vector<cv::Mat> photos{};
  };

  [[nodiscard]] Frame frame() const { return {.size = {size_[0], size_[1]}, .eye_distance = eye_share_ * size_[0]}; }

  // Empty for a live photo that has none.
  [[nodiscard]] std::vector<Landmarks> shapes_of_parents(const Sample& sample) const {
    if (landmarks_.connected) {
      return {std::from_range, sample.parents(landmarks_) | std::views::transform(landmarks_in)};
    }
    const Row& row = *sample.row;
    return is_live(row) && !has_landmarks(row) ? std::vector<Landmarks>(1) : landmarks_of_each(row.parents);
  }

  [[nodiscard]] Warped warp_parents(const Sample& sample) const {
    const std::span photos = sample.parents(in_);
    const std::vector<Landmarks> faces = shapes_of_parents(sample);
    if (faces.front().empty()) {
      return {.photos = {fit_into(as_mat(photos.front()), frame())}};
    }
    const Warp warp = warp_of((*sample.row)["tool"]);
    Warped warped{.shape = frame().mean_shape(faces)};
    for (std::size_t i = 0; i < photos.size(); ++i) {
      warped.photos.push_back(warp_to_shape(as_mat(photos[i]), faces[i], warped.shape, frame(), warp));
    }
    return warped;
  }

  Input in_;
  Input landmarks_;
  Texts tools_;
  std::size_t partners_ = 0;
  std::size_t folds_ = 0;
  std::uint64_t seed_ = 0;
  Size size_{};
  double eye_share_ = 0;
};

const Registration<Morph> registration("morph");

}  // namespace
}  // namespace morphflow
