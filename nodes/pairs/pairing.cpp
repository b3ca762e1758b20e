#include "nodes/pairs/pairing.hpp"

#include <algorithm>
#include <ranges>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// The morph's parents say so, or else its name: every corpus that has several documents of a person puts their names
// into those of its morphs.
bool is_source_of(const Row& photo, const Row& morph) {
  if (is_live(photo) || !is_morph(morph)) {
    return false;
  }
  if (!morph.parents.empty()) {
    const auto is_parent = [&](const RowPtr& row) { return std::ranges::contains(morph.parents, row); };
    return std::ranges::any_of(photo.parents, is_parent);
  }
  const std::string name = std::filesystem::path(morph.name()).filename();
  const std::string stem = std::filesystem::path(photo.name()).stem();
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  for (std::size_t at = name.find(stem); at != std::string::npos; at = name.find(stem, at + 1)) {
    if (!is_digit(name[at + stem.size()]) && (at == 0 || !is_digit(name[at - 1]))) {
      return true;
    }
  }
  return false;
}

class Pairer {
 public:
  Pairer(const Rows& photos, std::size_t most)
      : photos_(photos), most_(most), people_(photos), trusted_(people_.size()) {
    for (std::size_t i = 0; i < photos.size(); ++i) {
      if (!is_morph(*photos[i]) && (is_live(*photos[i]) || !(*photos[i])["label"].empty())) {
        Album& album = trusted_[people_.in_row(i).front()][(*photos[i])["dataset"]];
        (is_live(*photos[i]) ? album.live : album.documents).push_back(photos[i]);
      }
    }
    for (auto& albums : trusted_) {
      for (Album& album : std::views::values(albums)) {
        std::ranges::sort(album.live, {}, &Row::id);
        std::ranges::sort(album.documents, {}, &Row::id);
      }
    }
  }

  Pairing pair() {
    for (std::size_t i = 0; i < photos_.size(); ++i) {
      const RowPtr& document = photos_[i];
      if (const Listed* listed = listing_of(*document); listed != nullptr && !listed->pairs.empty()) {
        for (const auto& [attributes, live] : listed->pairs) {
          pairing_.pairs.push_back(make_pair_row(document, live, attributes));
        }
      } else if (!is_live(*document)) {
        pair_by_person(i);
      }
    }
    return std::move(pairing_);
  }

 private:
  // One person's bona fide photos in one dataset.
  struct Album {
    Rows live;
    Rows documents;
  };

  void pair_by_person(std::size_t index) {
    const RowPtr& document = photos_[index];
    Rows partners = partners_of(index, false);
    if (partners.empty() && is_morph(*document)) {
      partners = partners_of(index, true);
      pairing_.with_sources += partners.empty() ? 0 : 1;
    }
    if (partners.empty()) {
      ++(is_morph(*document) ? pairing_.lone_morphs : pairing_.lone_bona_fide);
    }
    for (const RowPtr& live : partners) {
      pairing_.pairs.push_back(make_pair_row(document, live, document->attributes));
    }
  }

  [[nodiscard]] Rows partners_of(std::size_t index, bool takes_sources) const {
    const Row& document = *photos_[index];
    Rows partners;
    for (const std::size_t person : people_.in_row(index)) {
      const auto& albums = trusted_[person];
      if (albums.empty()) {
        continue;
      }
      const Album& album =
          albums.contains(document["dataset"]) ? albums.at(document["dataset"]) : albums.begin()->second;
      const Rows& candidates = album.live.empty() ? album.documents : album.live;
      // Each document starts at a place of its own, so that all of a person's photos are used.
      std::size_t taken = 0;
      for (std::size_t i = 0; i < candidates.size() && taken < most_; ++i) {
        const RowPtr& photo = candidates[(document.id.low % candidates.size() + i) % candidates.size()];
        if (photo->id != document.id && (takes_sources || !is_source_of(*photo, document))) {
          partners.push_back(photo);
          ++taken;
        }
      }
    }
    return partners;
  }

  const Rows& photos_;
  std::size_t most_;
  People people_;
  // By person and dataset.
  std::vector<std::map<std::string, Album>> trusted_;
  Pairing pairing_;
};

}  // namespace

RowPtr make_pair_row(const RowPtr& document, const RowPtr& live, Attributes attributes) {
  Row pair = Row::child_of({document, live}, Digest::of("pair"));
  const std::string& shown = (*live)["subject"];
  std::string contributor = "unknown";
  if (!shown.empty() && shown == attributes["subject"]) {
    contributor = "first";
  } else if (!shown.empty() && shown == attributes["subject2"]) {
    contributor = "second";
  }
  pair.attributes = std::move(attributes);
  pair.attributes.set("live", live->name());
  pair.attributes.set("live_subject", shown);
  pair.attributes.set("contributor", is_morph(*document) ? contributor : "");
  return std::make_shared<const Row>(std::move(pair));
}

Pairing make_pairs(const Rows& photos, std::size_t most) {
  return Pairer(with_listed_live_photos(photos), most).pair();
}

void expect_pairs(const Rows& rows, const std::string& port) {
  if (!std::ranges::all_of(rows, [](const RowPtr& row) { return is_pair(*row); })) {
    throw InputError("these rows are not pairs; make them with a `pair` node").at(port);
  }
}

}  // namespace morphflow
