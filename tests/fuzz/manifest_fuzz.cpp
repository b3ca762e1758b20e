#include "engine/data/files.hpp"
#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/split.hpp"

namespace morphflow::test {
namespace {

// A file's content is its name, and those that start with `x` are missing.
class NoFiles final : public Planning {
 public:
  void identify_files(std::span<Row> rows) override {
    for (Row& row : rows) {
      for (RowFile& file : row.files) {
        const std::string name = file.path.filename();
        file.digest = Digest::of(name);
        file.problem = name.starts_with('x') ? "missing" : "";
      }
    }
  }
  void note(std::string /*text*/) override {}
};

void read_and_split(std::string_view input) {
  static const Unfinished folder(std::filesystem::temp_directory_path());
  write_file(folder.path() / "list.csv", input);
  std::vector<Row> lines = read_manifest(folder.path() / "list.csv", "list");
  NoFiles planning;
  planning.identify_files(lines);
  const Rows photos = photos_of(std::move(lines), planning);
  Split split = split_by_person(photos, 0.6, 1);
  hold_out_validation(split, 0.3, 1);
  folds_by_person(photos, 2, 1);
}

}  // namespace
}  // namespace morphflow::test

// Any text must give rows or an InputError.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {  // NOLINT(readability-identifier-naming)
  try {
    morphflow::test::read_and_split({bytes, size});
  } catch (const morphflow::InputError&) {
    return 0;
  }
  return 0;
}
