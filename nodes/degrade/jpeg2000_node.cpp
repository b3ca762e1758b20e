#include "nodes/degrade/degradation.hpp"
#include "nodes/degrade/effects.hpp"
#include "nodes/image/decode.hpp"

namespace morphflow {
namespace {

class Jpeg2000 final : public Degradation {
 public:
  static void declare(Declaration<Jpeg2000>& node) {
    node.describe("Encodes photos as JPEG 2000 and decodes them again.",
                  "chip: {type: jpeg2000, in: corpus, quality: 50, bytes: 15360}");
    declare_degradation(node, "quality", "The PSNR that the encoder aims at, in dB.", {10, 60}, 40);
    node.param("bytes", &Jpeg2000::bytes_, "If not 0, the quality is lowered until the file has at most so many.")
        .between(0, 1e9)
        .or_default(0);
    node.uses_library("decoders", decoder_versions());
  }

 protected:
  [[nodiscard]] Tensor degrade(const Tensor& photo, double psnr, Random& /*random*/) const override {
    return through_jpeg2000(photo, psnr, bytes_);
  }

 private:
  std::size_t bytes_ = 0;
};

const Registration<Jpeg2000> registration("jpeg2000");

}  // namespace
}  // namespace morphflow
