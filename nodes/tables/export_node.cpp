#include "engine/data/files.hpp"
#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/selection/ranking.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/hdf5_table.hpp"

namespace morphflow {
namespace {

// A column is read this much at a time, so that it need not fit in memory.
constexpr std::size_t block_bytes = std::size_t{32} << 20U;

class Export final : public OutputNode {
 public:
  static void declare(Declaration<Export>& node) {
    node.describe(
        "Writes a column or a value to a file among the results. HDF5 holds anything. CSV holds features, scores, or a "
        "ranking as rank,name,score. In a sweep, each point's coordinates join the file's name.",
        "dump: {type: export, in: entropy, file: entropy.h5}");
    node.input("in", &Export::in_, {}, "What to write.");
    node.param("file", &Export::file_, "A name that ends in .h5 or .csv.");
  }

  void check() const override {
    const std::filesystem::path file = std::filesystem::path(file_).lexically_normal();
    if (!is_csv() && file.extension() != ".h5" && file.extension() != ".hdf5") {
      throw InputError("the file's name must end in .h5 or .csv").at("file");
    }
    if (file.is_absolute() || *file.begin() == "..") {
      throw InputError("the file goes into the results folder, which --out sets; give only its name").at("file");
    }
    if (in_.rows && !in_.layout.is_fixed()) {
      throw InputError("these rows differ in size; export them after `align`").at("in");
    }
    const bool is_flat = in_.layout.element == Element::float32 && in_.layout.shape.size() == 1;
    if (is_csv() && !(in_.rows ? is_flat : Ranking::is_described_by(in_.layout))) {
      throw InputError("CSV holds features, scores or a ranking; use .h5 for this").at("file");
    }
  }

  void write(Reader& reader, Writer& writer) const override {
    const std::filesystem::path path = writer.file(file_);
    if (in_.rows) {
      is_csv() ? write_column_as_csv(reader, path) : write_column(reader, path);
    } else {
      is_csv() ? write_ranking(path) : write_value_file(path, *in_.value);
    }
  }

 private:
  [[nodiscard]] bool is_csv() const { return file_.ends_with(".csv"); }

  void for_each_block(Reader& reader, const std::function<void(const Table&)>& take) const {
    const std::span rows(*in_.rows);
    const std::size_t length = 1 + block_bytes / (element_count(in_.layout.shape) * size_of(in_.layout.element));
    for (std::size_t first = 0; first < rows.size(); first += length) {
      take(reader.read(in_, rows.subspan(first, std::min(length, rows.size() - first))));
    }
  }

  void write_column(Reader& reader, const std::filesystem::path& path) const {
    ColumnFile file(path, in_.layout);
    for_each_block(reader, [&](const Table& table) { file.append(table); });
    file.finish();
  }

  // Only the manifest's standard columns are written, since `feature_table` takes every other for a feature.
  void write_column_as_csv(Reader& reader, const std::filesystem::path& path) const {
    Fields attributes = attribute_names(*in_.rows);
    std::erase_if(attributes, [](const std::string& name) { return !is_standard_column(name); });
    Fields fields = attributes;
    fields.append_range(in_.layout.names());
    TextFile file(path);
    file.add(csv_line(fields));
    for_each_block(reader, [&](const Table& table) {
      for (std::size_t i = 0; i < table.rows.size(); ++i) {
        fields = values_of(*table.rows[i], attributes);
        for (const float value : table.data.slice<float>(i)) {
          fields.push_back(fmt::to_string(value));
        }
        file.add(csv_line(fields));
      }
    });
    file.close();
  }

  void write_ranking(const std::filesystem::path& path) const {
    const Ranking ranking = Ranking::from(*in_.value);
    std::string text = csv_line({"rank", "name", "score"});
    for (std::size_t i = 0; i < ranking.order.size(); ++i) {
      text += csv_line({fmt::to_string(i + 1), ranking.entries[i].name, fmt::to_string(ranking.scores[i])});
    }
    write_file(path, text);
  }

  Input in_;
  std::string file_;
};

const Registration<Export> registration("export");

}  // namespace
}  // namespace morphflow
