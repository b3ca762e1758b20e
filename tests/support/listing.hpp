#pragma once

#include <gmock/gmock.h>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/manifest.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {

// A file's content is its name, without any folder.
class Listing : public testing::Test, public Planning {
 public:
  void identify_files(std::span<Row> rows) override {
    for (Row& row : rows) {
      std::ranges::for_each(row.files, [](RowFile& file) { file.digest = Digest::of(file.path.filename().string()); });
    }
  }
  void note(std::string text) override { notes += text; }

 protected:
  Rows photos(std::string_view text) {
    scratch.write("list.csv", text);
    std::vector<Row> lines = read_manifest(scratch / "list.csv", "list");
    identify_files(lines);
    return photos_of(std::move(lines), *this);
  }

  std::string refusal(std::string_view text) {
    return error_of<InputError>([&] { photos(text); });
  }

  Scratch scratch;
  std::string notes;
};

}  // namespace morphflow::test
