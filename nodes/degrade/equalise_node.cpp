#include "engine/graph/declaration.hpp"
#include "nodes/degrade/effects.hpp"
#include "nodes/face/landmarks.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/resize.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Equalise final : public MapNode {
 public:
  static void declare(Declaration<Equalise>& node) {
    node.describe(
        "Gives every photo the same resampling and encoding: it is scaled to one eye distance, goes through one JPEG "
        "encoder, and is scaled back. Traces of an earlier, coarser JPEG survive that.",
        "even: {type: equalise, in: corpus, eyes: eyes}");
    node.input("in", &Equalise::in_, {kinds::image}, "Photos.");
    node.input("eyes", &Equalise::eyes_, {kinds::eyes}, "From `find_eyes`. They still hold afterwards.");
    node.param("eye_distance", &Equalise::eye_distance_, "In pixels. It should be below that of every photo.")
        .between(8, 1000)
        .or_default(60);
    node.param("quality", &Equalise::quality_, "On libjpeg's scale.").between(1, 100).or_default(85);
    node.param("enabled", &Equalise::is_enabled_, "False passes the photos on untouched.").or_default(true);
    node.uses_library("decoders", decoder_versions());
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    if (!is_enabled_) {
      return sample[in_];
    }
    const double distance = std::max(eye_distance(eyes_in(sample[eyes_])), 1.0);
    const Tensor coded = through_jpeg(scaled(sample[in_], eye_distance_ / distance), quality_, 0);
    return resized(coded, as_mat(sample[in_]).size());
  }

 private:
  Input in_;
  Input eyes_;
  int eye_distance_ = 0;
  int quality_ = 0;
  bool is_enabled_ = true;
};

const Registration<Equalise> registration("equalise");

}  // namespace
}  // namespace morphflow
