#include "engine/graph/declaration.hpp"
#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/sample.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

using Paths = std::vector<std::filesystem::path>;

class Manifest final : public RowsNode, public MapNode {
 public:
  static void declare(Declaration<Manifest>& node) {
    node.describe("The photos that manifests list, or a fetched set of faces: upright, in 8-bit colour.",
                  "corpus: {type: manifest, path: $manifest}");
    node.param("path", &Manifest::listed_, "Manifests to be split.").or_default(Texts()).outside_key();
    node.param("train", &Manifest::train_, "Manifests that are wholly for training.").or_default(Texts()).outside_key();
    node.param("test", &Manifest::test_, "Manifests that are wholly for testing, beside `train` or `path`.")
        .or_default(Texts())
        .outside_key();
    node.param("fetched", &Manifest::fetched_, "Sets from `morphflow fetch`, used if no manifest is given.")
        .one_of({"london", "canada"})
        .or_default(Texts())
        .outside_key();
    node.gives(kinds::image);
    node.uses_library("decoders", decoder_versions());
    node.not_cached();
  }

  void check() const override {
    if (train_.empty() ? !test_.empty() && listed_.empty() : test_.empty() || !listed_.empty()) {
      throw InputError("give either manifests to be split, or both train= and test=");
    }
    if (listed_.empty() && train_.empty() && fetched_.empty()) {
      throw InputError("no photos are given: add manifest=A.csv, or train=A.csv test=B.csv");
    }
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    std::vector<Row> rows = read_files();
    for (const std::string& name : rows.empty() ? fetched_ : Texts()) {
      std::ranges::move(read_fetched_set(name), std::back_inserter(rows));
    }
    keep_sample(rows, planning);
    planning.identify_files(rows);
    Rows photos = photos_of(std::move(rows), planning);
    if (std::ranges::none_of(photos, [](const RowPtr& photo) { return photo->failure.empty(); })) {
      throw InputError(
          "none of the photos can be read: {}: {}. Paths are relative to the manifest; if they come from another "
          "machine, `morphflow scan LIST.csv --root DIR` finds them below DIR",
          photos.front()->file("path")->path.string(), photos.front()->failure);
    }
    return {{.rows = std::move(photos)}};
  }

  [[nodiscard]] Layout layout() const override { return image_layout(Layout::varies, Layout::varies, 3); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return decode_photo(sample.row->file("path")->read());
  }

 private:
  [[nodiscard]] std::vector<Row> read_files() const {
    Paths paths = listed_.empty() ? train_ : listed_;
    paths.append_range(test_);
    const std::vector<std::string> datasets = dataset_names(paths);
    const auto given_side = std::make_shared<Listed>();
    given_side->has_given_side = true;
    std::vector<Row> rows;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      for (Row& row : read_manifest(paths[i], datasets[i])) {
        if (i >= listed_.size()) {
          row.attributes.set("split", i < train_.size() ? "train" : "test");
          row.origin = given_side;
        }
        rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  Paths listed_;
  Paths train_;
  Paths test_;
  Texts fetched_;
};

const Registration<Manifest> registration("manifest");

}  // namespace
}  // namespace morphflow
