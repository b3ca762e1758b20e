#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/report/face_maps.hpp"
#include "nodes/report/figure.hpp"

namespace morphflow {
namespace {

class FeatureMap final : public OutputNode {
 public:
  static void declare(Declaration<FeatureMap>& node) {
    node.describe("Draws a ranking on a face, for the report.",
                  "where: {type: feature_map, in: ranking, face: mean, style: tiers}");
    node.input("in", &FeatureMap::ranking_, {kinds::ranking}, "Of features that have a place on the face.");
    node.input("face", &FeatureMap::face_, {kinds::picture}, "From `mean_face`.");
    node.choice("style", &FeatureMap::is_heat_, {{"tiers", false}, {"heat", true}},
                "The ranks in five colours, or the scores as a heat map.");
  }

  void check() const override {
    const auto& entries = ranking_.layout.entries;
    if (entries && std::ranges::none_of(*entries, [](const Entry& entry) { return entry.region.has_value(); })) {
      throw InputError("these features have no place on the face").at("in");
    }
  }

  void write(Reader& /*reader*/, Writer& writer) const override {
    const Ranking ranking = Ranking::from(*ranking_.value);
    const cv::Mat face = as_mat(face_.value->arrays.at("picture"));
    Picture picture;
    if (is_heat_) {
      draw_heat(face, ranking, picture);
      writer.publish(Figure::of(std::move(picture), "Heat maps",
                                "Each feature's score for telling morphs from bona fide photos, on the mean face."));
    } else {
      draw_tiers(face, ranking, ranking_.layout.entries ? *ranking_.layout.entries : std::vector<Entry>(), picture);
      writer.publish(
          Figure::of(std::move(picture), "Chosen features",
                     "Where they lie on the mean face, by rank. A stroke is one orientation of a HOG cell."));
    }
  }

 private:
  Input ranking_;
  Input face_;
  bool is_heat_ = false;
};

const Registration<FeatureMap> registration("feature_map");

}  // namespace
}  // namespace morphflow
