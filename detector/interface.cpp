#include <morphflow/detector.hpp>

#include "detector/heat_map.hpp"
#include "engine/data/files.hpp"
#include "nodes/corpus/given_photo.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

RowPtr row_of(const Photo& photo, const char* name) {
  return std::make_shared<const Row>(Row{.id = Digest::of(photo.bytes),
                                         .attributes = {{"path", name}},
                                         .origin = std::make_shared<const GivenPhoto>(photo.bytes)});
}

RowPtr trial_of(const SavedDetector& detector, const Photo& document, const Photo* live) {
  if (detector.is_differential() != (live != nullptr)) {
    throw InputError("this detector {} live photo", live == nullptr ? "needs a" : "takes no");
  }
  const RowPtr own = row_of(document, "document");
  return live == nullptr ? own : make_pair_row(own, row_of(*live, "live"), own->attributes);
}

}  // namespace

Photo Photo::read(const std::filesystem::path& path) { return {read_file(path, RowFile::max_bytes)}; }

Detector::Detector(const std::filesystem::path& path) : detector_(std::make_shared<const SavedDetector>(path)) {}

bool Detector::is_differential() const { return detector_->is_differential(); }

Verdict Detector::score(const Photo& document) const {
  return detector_->judge(Rows{trial_of(*detector_, document, nullptr)}).front();
}

Verdict Detector::score(const Photo& document, const Photo& live) const {
  return detector_->judge(Rows{trial_of(*detector_, document, &live)}).front();
}

std::string Detector::heat_map(const Photo& document) const {
  return heat_map_png(*detector_, trial_of(*detector_, document, nullptr));
}

std::string Detector::heat_map(const Photo& document, const Photo& live) const {
  return heat_map_png(*detector_, trial_of(*detector_, document, &live));
}

}  // namespace morphflow
