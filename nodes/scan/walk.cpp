#include "nodes/scan/walk.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/scan/pair_lists.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::array photo_extensions{".jpg", ".jpeg", ".png", ".jp2", ".j2k", ".tif", ".tiff", ".webp", ".bmp"};

class Walker {
 public:
  void enter(const fs::path& folder, const fs::path& top) {
    if (!entered_.insert(fs::canonical(folder)).second) {
      return;
    }
    std::vector entries(fs::directory_iterator{folder}, fs::directory_iterator{});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      const std::string name = entry.path().filename();
      const std::string extension = folded(entry.path().extension().string());
      const bool is_hidden = name.starts_with('.') || name == "__MACOSX";
      if (!is_hidden && entry.is_directory()) {
        enter(entry, top);
      } else if (!is_hidden && std::ranges::contains(photo_extensions, extension)) {
        findings.photos.push_back({.path = entry, .top = top});
      } else if (!is_hidden && extension == ".txt" && attempt_of(entry)) {
        findings.pair_lists.push_back(entry);
      } else if (is_hidden || (extension != ".tem" && extension != ".pts")) {
        findings.strays.push_back(entry);
      }
    }
  }

  Findings findings;

 private:
  std::set<fs::path> entered_;
};

}  // namespace

Findings walk(const std::vector<fs::path>& paths) {
  Walker walker;
  try {
    for (const fs::path& path : paths) {
      if (fs::is_regular_file(path)) {
        walker.findings.pair_lists.push_back(whole_path(path));
      } else {
        walker.enter(whole_path(path), whole_path(path));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read {}: {}", error.path1().string(), error.code().message());
  }
  return std::move(walker.findings);
}

fs::path whole_path(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

}  // namespace morphflow
