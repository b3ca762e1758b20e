#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"
#include "nodes/image/decode.hpp"

namespace morphflow {
namespace {

class Jpeg final : public Degradation {
 public:
  static void declare(Declaration<Jpeg>& node) {
    node.describe("Encodes photos as JPEG and decodes them again.",
                  "chip: {type: jpeg, in: small, quality: 95, bytes: 15360, only: split.test}");
    declare_degradation(node, "quality", "On libjpeg's scale.", {1, 100}, 75);
    node.param("bytes", &Jpeg::bytes_, "If not 0, the quality is lowered until the file has at most so many.")
        .between(0, 1e9)
        .or_default(0);
    node.uses_library("decoders", decoder_versions());
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double quality, Random& /*random*/) const override {
    return through_jpeg(photo, cvRound(quality), bytes_);
  }

 private:
  std::size_t bytes_ = 0;
};

const Registration<Jpeg> registration("jpeg");

}  // namespace
}  // namespace morphflow
