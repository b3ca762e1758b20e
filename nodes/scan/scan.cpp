#include "nodes/scan/scan.hpp"

#include <algorithm>

#include "engine/data/errors.hpp"
#include "nodes/scan/corpora.hpp"
#include "nodes/scan/foreign_list.hpp"
#include "nodes/scan/pair_lists.hpp"
#include "nodes/scan/placing.hpp"

namespace morphflow {
namespace {

Scan scan_folders(const ScanOptions& options) {
  if (!options.root.empty() || !options.morph_label.empty()) {
    throw InputError("--root and --morph-label are for a CSV list, which is scanned by itself");
  }
  const Findings findings = walk(options.paths);
  if (findings.photos.empty()) {
    throw InputError("there are no photos below {}", options.paths.front().string());
  }
  Scan scan = place_photos(findings.photos, options.patterns);
  scan.note(findings.strays, "files are skipped as strays");
  if (!findings.pair_lists.empty()) {
    keep_listed_pairs(findings.pair_lists, scan);
  }
  gather_corpora(scan.lines, findings.photos.front().top.filename());
  return scan;
}

}  // namespace

void Scan::note(const std::vector<std::filesystem::path>& examples, std::string_view what) {
  if (!examples.empty()) {
    notes.push_back(fmt::format("{} {}, such as {}.", examples.size(), what, examples.front().string()));
  }
}

Scan scan(const ScanOptions& options) {
  const bool is_list = options.paths.size() == 1 && std::filesystem::is_regular_file(options.paths.front());
  Scan result = is_list ? read_foreign_list(options) : scan_folders(options);
  for (Attributes& line : result.lines) {
    for (const auto& [column, value] : {std::pair("dataset", &options.dataset), {"population", &options.population}}) {
      if (!value->empty()) {
        line.set(column, *value);
      }
    }
  }
  return result;
}

}  // namespace morphflow
