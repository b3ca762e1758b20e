#include <unordered_map>

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/sample.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/kinds.hpp"
#include "nodes/tables/feature_file.hpp"

namespace morphflow {
namespace {

struct TableLine final : Origin {
  TableLine(Tensor whole, std::size_t line) : table(std::move(whole)), index(line) {}

  Tensor table;
  std::size_t index;
};

class FeatureTable final : public RowsNode, public MapNode {
 public:
  static void declare(Declaration<FeatureTable>& node) {
    node.describe(
        "Brings in features from elsewhere: an exported HDF5 file, or a CSV file in which every column that is not a "
        "manifest column is a feature.",
        "table: {type: feature_table, path: features.csv}");
    node.param("path", &FeatureTable::path_, "The .h5 or CSV file.").outside_key();
    node.gives(kinds::features);
    node.not_cached();
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    FeatureFile file = read_feature_file(path_);
    std::vector<Entry> entries;
    std::ranges::transform(file.names, std::back_inserter(entries),
                           [](const std::string& name) { return Entry{name}; });
    layout_ = Layout::features(std::move(entries));
    // Equal numbers are one photo only under one path: a small table of whole numbers repeats itself by chance.
    std::unordered_map<Digest, std::size_t> repeats;
    for (std::size_t i = 0; i < file.rows.size(); ++i) {
      Row& row = file.rows[i];
      row.id = digest_of(Digest::of(bytes_of(file.data.slice<float>(i))), row["path"]);
      if (row["path"].empty()) {
        const Digest alike = digest_of(row.id, row["label"], row["subject"], row["split"]);
        row.id = digest_of(alike, repeats[alike]++);
        row.attributes.set("path", fmt::format("row {}", i + 1));
      }
      if (row["dataset"].empty()) {
        row.attributes.set("dataset", path_.stem());
      }
      row.origin = std::make_shared<const TableLine>(file.data, i);
    }
    keep_sample(file.rows, planning);
    settle_trials(file.rows);
    return {{.rows = share_rows(std::move(file.rows))}};
  }

  void depend(Dependencies& dependencies) const override { dependencies.facts["names"] = layout_.names_digest().hex(); }

  [[nodiscard]] Layout layout() const override { return layout_; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const auto& line = dynamic_cast<const TableLine&>(*sample.row->origin);
    return Tensor::from(line.table.slice<float>(line.index));
  }

 private:
  std::filesystem::path path_;
  Layout layout_;
};

const Registration<FeatureTable> registration("feature_table");

}  // namespace
}  // namespace morphflow
