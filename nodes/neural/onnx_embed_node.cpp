#include <opencv2/core.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/model_file.hpp"
#include "nodes/features/numbered.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/neural/onnx_model.hpp"

namespace morphflow {
namespace {

class OnnxEmbed final : public MapNode {
 public:
  static void declare(Declaration<OnnxEmbed>& node) {
    node.describe(
        "Each face's embedding by any ONNX model. SFace and ArcFace take faces of 112 x 112 with an `eye_distance` of "
        "35 and an `eye_row` of 52; ArcFace also needs a `mean` of 127.5 and a `scale` of 0.00784.",
        "embeddings: {type: onnx_embed, in: faces, model: sface}");
    node.input("in", &OnnxEmbed::in_, {kinds::image}, "Aligned faces of the size that the model takes.");
    node.param("model", &OnnxEmbed::path_, "An .onnx file, or sface, from `morphflow fetch sface`.").outside_key();
    node.choice("channels", &OnnxEmbed::is_reversed_, {{"rgb", false}, {"bgr", true}},
                "The order that the model takes.");
    node.param("mean", &OnnxEmbed::mean_, "The model sees (value - mean) * scale, for values up to 255.")
        .or_default(0.0);
    node.param("scale", &OnnxEmbed::scale_, "See `mean`.").or_default(1.0);
    node.param("output", &OnnxEmbed::output_, "Its name, if not the first.").or_default("");
    node.param("unit", &OnnxEmbed::is_unit_, "Whether the embedding is scaled to a length of 1.").or_default(true);
    node.uses_library("ONNX Runtime", OnnxModel::runtime_version());
    node.gives(kinds::features);
  }

  void depend(Dependencies& dependencies) const override { dependencies.facts["model"] = file().fingerprint(); }

  void check() const override {
    if (!in_.layout.is_fixed()) {
      throw InputError("the model needs aligned faces").at("in");
    }
  }

  [[nodiscard]] std::string remark() const override {
    return fmt::format("Whose faces the model {} was trained on cannot be checked.", path_.filename().string());
  }

  [[nodiscard]] Layout layout() const override { return numbered_features("embedding_", model().output_length()); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Tensor planes = planes_of(sample[in_]);
    const std::size_t channels = planes.shape()[0];
    std::vector<float> seen;
    seen.reserve(planes.size());
    for (std::size_t i = 0; i < channels; ++i) {
      std::ranges::transform(planes.slice<float>(is_reversed_ ? channels - 1 - i : i), std::back_inserter(seen),
                             [&](float value) { return (value - mean_) * scale_; });
    }
    std::vector<float> embedding = model_->run(seen);
    if (is_unit_) {
      cv::normalize(embedding, embedding);
    }
    return Tensor::from(embedding);
  }

 private:
  [[nodiscard]] ModelFile file() const { return {.path = path_, .asset = path_.filename() == "sface" ? "sface" : ""}; }

  // The planner asks for the layout on one thread, so the node's copies find the model loaded.
  [[nodiscard]] const OnnxModel& model() const {
    if (!model_) {
      const Shape& image = in_.layout.shape;
      model_ = std::make_shared<const OnnxModel>(file().read(), Shape{image[2], image[0], image[1]}, output_);
    }
    return *model_;
  }

  Input in_;
  std::filesystem::path path_;
  bool is_reversed_ = false;
  float mean_ = 0;
  float scale_ = 0;
  std::string output_;
  bool is_unit_ = true;
  mutable std::shared_ptr<const OnnxModel> model_;
};

const Registration<OnnxEmbed> registration("onnx_embed");

}  // namespace
}  // namespace morphflow
