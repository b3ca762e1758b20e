#include "engine/graph/declaration.hpp"
#include "nodes/corpus/given_photo.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class GivenPhotos final : public RowsNode, public MapNode {
 public:
  static void declare(Declaration<GivenPhotos>& node) {
    node.describe("Stands for the photos that a saved detector is given. It is not for use in graph files.",
                  "input: {type: given_photos}");
    node.gives(kinds::image);
    node.not_cached();
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override { return {RowSet()}; }

  [[nodiscard]] Layout layout() const override { return image_layout(Layout::varies, Layout::varies, 3); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const auto* given = dynamic_cast<const GivenPhoto*>(sample.row->origin.get());
    return decode_photo(given != nullptr ? given->bytes : sample.row->file("path")->read());
  }
};

const Registration<GivenPhotos> registration("given_photos");

}  // namespace
}  // namespace morphflow
