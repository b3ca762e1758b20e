#include "nodes/assets/model_file.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/face/eye_finder.hpp"
#include "nodes/face/shape_predictor.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

bool needs_search(const Row& row) { return !has_landmarks(row) && !is_live(row); }

class FindLandmarks final : public EyeFinder {
 public:
  static void declare(Declaration<FindLandmarks>& node) {
    node.describe(
        "Each document's landmarks: those of its landmark file, or else 68 that dlib finds. A live photo without a "
        "file gets none. The models are needed only if a document has no file.",
        "points: {type: find_landmarks, in: corpus}");
    node.input("in", &FindLandmarks::in_, {kinds::image}, "Photos.");
    node.param("model", &FindLandmarks::path_, "dlib68 from `morphflow fetch`, or a shape predictor's file.")
        .or_default("dlib68")
        .outside_key();
    declare_detector(node);
    node.reads("role");
    node.reads_file("landmarks");
    node.uses_library("dlib", ShapePredictor::version());
    node.gives(kinds::landmarks);
  }

  void depend(Dependencies& dependencies) const override {
    if (searches()) {
      EyeFinder::depend(dependencies);
      dependencies.facts["model"] = file().fingerprint();
    }
  }

  void check() const override {
    expect_unmoved(in_, "in");
    EyeFinder::check();
  }

  void prepare() override {
    if (searches()) {
      EyeFinder::prepare();
      predictor_ = std::make_shared<const ShapePredictor>(file().read());
    }
  }

  [[nodiscard]] Layout layout() const override { return {.element = Element::float64, .shape = {Layout::varies, 2}}; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Row& row = *sample.row;
    if (!needs_search(row)) {
      return to_tensor(has_landmarks(row) ? landmarks_of(row) : Landmarks());
    }
    if (!predictor_) {
      throw RunError("it has no landmark file");
    }
    return to_tensor(predictor_->find(as_mat(sample[in_]), eyes_in(find_eyes(sample))));
  }

 private:
  [[nodiscard]] bool searches() const {
    return std::ranges::any_of(*in_.rows, [](const RowPtr& row) { return needs_search(*row); });
  }
  [[nodiscard]] ModelFile file() const {
    return {.path = path_, .asset = path_.filename() == "dlib68" ? "dlib68" : ""};
  }

  std::filesystem::path path_;
  std::shared_ptr<const ShapePredictor> predictor_;
};

const Registration<FindLandmarks> registration("find_landmarks");

}  // namespace
}  // namespace morphflow
