#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/face/drawing.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

struct Drawn final : KnownLandmarks {
  explicit Drawn(const Drawing& what) : drawing(what) {}
  [[nodiscard]] Landmarks landmarks() const override { return drawn_landmarks(drawing); }

  Drawing drawing;
};

class DrawnFaces final : public RowsNode, public MapNode {
 public:
  static void declare(Declaration<DrawnFaces>& node) {
    node.describe(
        "Face-like pictures drawn from a seed: a document and a live photo of each person, with 68 landmarks and skin "
        "texture. They try out a graph, but say nothing about real faces, and results from them are marked.",
        "corpus: {type: drawn_faces, people: 100}");
    node.param("people", &DrawnFaces::people_, "How many.").between(1, 5'000'000).or_default(100).outside_key();
    node.param("size", &DrawnFaces::size_, "In pixels.").between(64, 4096).or_default(Integers{320, 400});
    node.param("seed", &DrawnFaces::seed_, "Each seed has its own people.").or_default(1);
    node.gives(kinds::image);
    node.uses_library("OpenCV", CV_VERSION);
    node.not_cached();
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    std::vector<Row> rows;
    const std::size_t count = std::min(2 * people_, planning.row_limit().value_or(2 * people_));
    rows.reserve(count);
    for (std::size_t photo = 0; photo < count; ++photo) {
      rows.push_back(photo_of(1 + photo / 2, photo % 2 == 0 ? "document" : "live"));
    }
    return {{.rows = share_rows(std::move(rows))}};
  }

  [[nodiscard]] Layout layout() const override { return image_layout(size_[1], size_[0], 3); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Drawing& drawing = dynamic_cast<const Drawn&>(*sample.row->origin).drawing;
    Tensor picture = blank_image(drawing.size, 3);
    draw_face(drawing, as_mat(picture));
    return picture;
  }

 private:
  [[nodiscard]] Row photo_of(std::size_t person, const std::string& role) const {
    const std::string subject = fmt::format("d{:04}", person);
    Row row = make_trial({{"path", fmt::format("{}/{}", role, subject)},
                          {"label", "bonafide"},
                          {"subject", subject},
                          {"role", role},
                          {"dataset", "drawn"},
                          {"population", fmt::format("drawn-{}", seed_)}},
                         "drawn_faces");
    const Digest looks = digest_of("drawn person", seed_, person);
    const Drawing drawing{
        .person = looks, .capture = digest_of(looks, role), .size = {size_[0], size_[1]}, .smiles = is_live(row)};
    row.id = digest_of(drawing.capture, size_[0], size_[1]);
    row.origin = std::make_shared<const Drawn>(drawing);
    return row;
  }

  std::size_t people_ = 0;
  Size size_{};
  std::uint64_t seed_ = 0;
};

const Registration<DrawnFaces> registration("drawn_faces");

}  // namespace
}  // namespace morphflow
