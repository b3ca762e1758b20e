#include <numeric>

#include "engine/data/files.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/face/landmarks.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/tables/csv.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// The row's own path, kept inside the corpus folder.
fs::path inside_corpus(const Row& row, const char* extension) {
  fs::path path;
  for (const fs::path& part : fs::path(row.name()).relative_path()) {
    path /= part == ".." ? "_" : part;
  }
  return path.replace_extension(extension);
}

class WriteCorpus final : public OutputNode {
 public:
  static void declare(Declaration<WriteCorpus>& node) {
    node.describe(
        "Writes photos into the results folder under their rows' paths, with their landmarks and a manifest.csv.",
        "corpus: {type: write_corpus, in: files}");
    node.input("in", &WriteCorpus::in_, {kinds::jpeg}, "The photos.");
  }

  void write(Reader& reader, Writer& writer) const override {
    const Rows& rows = *in_.rows;
    const fs::path manifest = writer.file("manifest.csv");
    Fields columns = attribute_names(rows);
    if (!std::ranges::contains(columns, "landmarks")) {
      columns.emplace_back("landmarks");
    }
    const auto write_as = [&](const Row& row, const char* extension, std::string_view bytes) {
      const fs::path path = writer.file(inside_corpus(row, extension));
      write_file(path, bytes);
      return path.lexically_relative(manifest.parent_path()).string();
    };
    std::vector<std::string> lines(rows.size());
    reader.visit(in_, rows, 0, [&](std::size_t index, const Tensor& photo) {
      const Row& row = *rows[index];
      const bool keeps_landmarks = has_landmarks(row) && !in_.layout.marks.contains(moved_mark);
      Row written{.attributes = row.attributes};
      written.attributes.set("path", write_as(row, ".jpg", photo.bytes()));
      written.attributes.set("landmarks", keeps_landmarks ? write_as(row, ".pts", pts_text(landmarks_of(row))) : "");
      lines[index] = csv_line(values_of(written, columns));
    });
    write_file(manifest, std::accumulate(lines.begin(), lines.end(), csv_line(columns)));
  }

 private:
  Input in_;
};

const Registration<WriteCorpus> registration("write_corpus");

}  // namespace
}  // namespace morphflow
