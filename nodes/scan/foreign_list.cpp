#include "nodes/scan/foreign_list.hpp"

#include <algorithm>
#include <map>

#include "engine/data/errors.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/scan/walk.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// Each way to cut a path in two after a folder, from the one that cuts nothing off.
std::vector<std::pair<std::string, std::string>> cuts_of(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::vector<std::pair<std::string, std::string>> cuts;
  for (std::size_t start = 0; start < path.size(); ++start) {
    if (path[start] != '/' && (start == 0 || path[start - 1] == '/')) {
      cuts.emplace_back(path.substr(0, start), path.substr(start));
    }
  }
  return cuts;
}

void move_below(const fs::path& root, std::vector<Row>& rows) {
  std::map<std::string, std::size_t> found_without;
  for (const Row& row : rows) {
    for (const RowFile& file : row.files) {
      for (const auto& [start, rest] : cuts_of(row[file.attribute])) {
        std::error_code no_such_file;
        found_without[start] += fs::exists(root / rest, no_such_file) ? 1 : 0;
      }
    }
  }
  for (Row& row : rows) {
    for (RowFile& file : row.files) {
      if (const auto cuts = cuts_of(row[file.attribute]); !cuts.empty()) {
        file.path =
            root / std::ranges::max(cuts, {}, [&](const auto& cut) { return found_without.at(cut.first); }).second;
      }
    }
  }
}

}  // namespace

Scan read_foreign_list(const ScanOptions& options) {
  const fs::path& list = options.paths.front();
  std::vector<Row> rows = read_manifest(list, list.stem(), options.morph_label);
  settle_trials(rows);
  if (!options.root.empty()) {
    move_below(options.root, rows);
  }
  Scan scan;
  std::vector<fs::path> missing;
  for (Row& row : rows) {
    std::ranges::for_each(row.files,
                          [&](const RowFile& file) { row.attributes.set(file.attribute, whole_path(file.path)); });
    if (std::error_code no_such_file; !fs::exists(row["path"], no_such_file)) {
      missing.emplace_back(row["path"]);
    }
    scan.lines.push_back(std::move(row.attributes));
  }
  if (missing.size() == rows.size()) {
    throw InputError("none of the photos of {} is here, such as {}; give the folder that holds them as --root",
                     list.string(), missing.front().string());
  }
  scan.note(missing, "listed photos are not here");
  return scan;
}

}  // namespace morphflow
