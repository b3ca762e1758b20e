#include <opencv2/core/version.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/patches/statistics.hpp"

namespace morphflow {
namespace {

class PatchStatistics final : public MapNode {
 public:
  static void declare(Declaration<PatchStatistics>& node) {
    node.describe(
        "Cuts a face into patches, and describes each one's texture: how strong, peaked and skewed it is in five bands "
        "of brightness, and how four bands of colour follow those.",
        "texture: {type: patch_statistics, in: faces, side: 32}");
    node.input("in", &PatchStatistics::in_, {kinds::image}, "Aligned faces in colour.");
    node.param("side", &PatchStatistics::side_, "Of a patch, in pixels.").between(8, 1024).or_default(32);
    node.uses_library("OpenCV", CV_VERSION);
    node.gives(kinds::planes);
  }

  [[nodiscard]] Layout layout() const override {
    const Shape& face = in_.layout.shape;
    if (!in_.layout.is_fixed() || face[2] != 3) {
      throw InputError("it takes aligned faces in colour, and these are {}", in_.layout.shape_text()).at("in");
    }
    if (face[0] % side_ != 0 || face[1] % side_ != 0) {
      throw InputError("a face of {} x {} is no whole number of patches", face[1], face[0]).at("side");
    }
    std::vector<Entry> entries;
    std::ranges::for_each(patch_statistic_names(), [&](const std::string& name) { entries.push_back({name}); });
    return Layout{.shape = {entries.size(), face[0] / side_, face[1] / side_}}.with_entries(entries);
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return patch_statistics(as_mat(sample[in_]), side_); }

 private:
  Input in_;
  int side_ = 0;
};

const Registration<PatchStatistics> registration("patch_statistics");

}  // namespace
}  // namespace morphflow
