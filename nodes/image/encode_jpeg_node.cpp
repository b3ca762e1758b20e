#include <opencv2/core/version.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class EncodeJpeg final : public MapNode {
 public:
  static void declare(Declaration<EncodeJpeg>& node) {
    node.describe("Each image as a baseline JPEG file with 4:2:0 chroma.",
                  "files: {type: encode_jpeg, in: morphs, quality: 92}");
    node.input("in", &EncodeJpeg::in_, {kinds::image}, "Photos.");
    node.param("quality", &EncodeJpeg::quality_, "On libjpeg's scale.").between(1, 100).or_default(92);
    node.param("bytes", &EncodeJpeg::bytes_, "If not 0, the quality is lowered until the file has at most so many.")
        .between(0, 1e9)
        .or_default(0);
    node.gives(kinds::jpeg);
    node.uses_library("OpenCV", CV_VERSION);
    node.uses_library("JPEG", jpeg_version());
  }

  [[nodiscard]] Layout layout() const override { return {.element = Element::uint8, .shape = {Layout::varies}}; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    Tensor file = encode_jpeg_within(sample[in_], quality_, bytes_);
    if (bytes_ > 0 && file.size() > bytes_) {
      throw BadRow("it does not fit into {} bytes", bytes_);
    }
    return file;
  }

 private:
  Input in_;
  int quality_ = 0;
  std::size_t bytes_ = 0;
};

const Registration<EncodeJpeg> registration("encode_jpeg");

}  // namespace
}  // namespace morphflow
