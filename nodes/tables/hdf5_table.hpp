#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/graph/node.hpp"

// The HDF5 files that `export` writes; docs/results.md gives the format.
namespace morphflow {

inline constexpr int export_format_version = 1;

// Writes a column's rows as they come.
class ColumnFile {
 public:
  ColumnFile(const std::filesystem::path& path, const Layout& layout);
  ColumnFile(const ColumnFile&) = delete;
  ColumnFile& operator=(const ColumnFile&) = delete;
  ~ColumnFile();

  void append(const Table& table);
  // Adds the rows' attributes, and closes the file.
  void finish();

 private:
  struct Open;

  std::unique_ptr<Open> open_;
  Rows rows_;
};

void write_value_file(const std::filesystem::path& path, const Value& value);
Value read_value_file(const std::filesystem::path& path);

struct StoredTable {
  // Rows x features.
  Tensor data{};
  std::vector<std::string> names{};
  std::map<std::string, std::vector<std::string>> attributes{};
};

// Throws InputError.
StoredTable read_column_file(const std::filesystem::path& path);

// The rows of a file's `data`, which another program wrote, in the layout's type. Throws RunError if they are not that
// many or of its shape.
std::vector<Tensor> read_rows(const std::filesystem::path& path, std::size_t count, const Layout& layout);

}  // namespace morphflow
