#include "tools/morphflow/score_trials.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <tbb/parallel_for_each.h>

#include "engine/cache/file_digests.hpp"
#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/pairs/pairing.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

class WithoutCache final : public Planning {
 public:
  void identify_files(std::span<Row> rows) override {
    tbb::parallel_for_each(rows, [&](Row& row) {
      std::ranges::for_each(row.files, [&](RowFile& file) { identify(file, none_, false); });
    });
  }

  void note(std::string text) override { say(text); }

 private:
  Cache none_ = open_cache({});
};

bool is_manifest(const fs::path& file) {
  return std::ranges::contains(Texts{".csv", ".tsv", ".txt"}, boost::to_lower_copy(file.extension().string()));
}

// Each line stays a row of its own, even if another shows the same photo.
Rows photos_by_line(std::vector<Row> lines) {
  WithoutCache().identify_files(lines);
  settle_trials(lines);
  std::ranges::for_each(lines, take_photo_id);
  return share_rows(std::move(lines));
}

Rows named_photos(const std::vector<fs::path>& files) {
  std::vector<Row> lines;
  lines.reserve(files.size());
  for (const fs::path& file : files) {
    lines.push_back({.attributes = {{"path", file}}, .files = {{.attribute = "path", .path = file}}});
  }
  return photos_by_line(std::move(lines));
}

std::vector<Row> lines_of(const std::vector<fs::path>& manifests) {
  std::vector<Row> lines;
  for (const auto& [manifest, dataset] : std::views::zip(manifests, dataset_names(manifests))) {
    lines.append_range(read_manifest(manifest, dataset) | std::views::as_rvalue);
  }
  return lines;
}

Rows listed_documents(std::vector<Row> lines) {
  if (const std::size_t count = std::erase_if(lines, is_live); count > 0) {
    say(fmt::format("{} live photos are left out, since they are trusted.", count));
  }
  return photos_by_line(std::move(lines));
}

Rows listed_pairs(std::vector<Row> lines) {
  WithoutCache planning;
  planning.identify_files(lines);
  const Pairing pairing = make_pairs(photos_of(std::move(lines), planning), Pairing::usual_most);
  if (pairing.pairs.empty()) {
    throw InputError("this detector judges pairs: the manifest needs a `live` column, or a `subject` with two photos");
  }
  if (const std::size_t lone = pairing.lone_bona_fide + pairing.lone_morphs; lone > 0) {
    say(fmt::format("{} documents are left out, since there is no other photo of their people.", lone));
  }
  return pairing.pairs;
}

Rows beside(const Rows& documents, const fs::path& live) {
  const RowPtr trusted = named_photos({live}).front();
  Rows pairs;
  for (const RowPtr& document : documents) {
    pairs.push_back(make_pair_row(document, trusted, document->attributes));
  }
  return pairs;
}

}  // namespace

Rows trials_to_score(const ScoreArguments& arguments, bool wants_pairs) {
  const std::vector<fs::path>& files = arguments.files;
  const auto manifests = std::ranges::count_if(files, is_manifest);
  if (manifests > 0 && manifests < std::ssize(files)) {
    throw InputError("give either photos or manifests");
  }
  if (const auto folder = std::ranges::find_if(files, [](const fs::path& file) { return fs::is_directory(file); });
      folder != files.end()) {
    throw InputError("{} is a folder; name its photos, or a manifest from `morphflow scan`", folder->string());
  }
  if (!wants_pairs && !arguments.live.empty()) {
    throw InputError("this detector judges single photos, and has no use for --live");
  }
  if (!wants_pairs || !arguments.live.empty()) {
    const Rows documents = manifests > 0 ? listed_documents(lines_of(files)) : named_photos(files);
    return wants_pairs ? beside(documents, arguments.live) : documents;
  }
  if (manifests > 0) {
    return listed_pairs(lines_of(files));
  }
  if (files.size() != 2) {
    throw InputError("this detector judges pairs: give a document and its live photo, or name that with --live");
  }
  return beside(named_photos({files.front()}), files.back());
}

}  // namespace morphflow
