#pragma once

#include "engine/data/row.hpp"

namespace morphflow {

// Trials of a differential detector. A pair's parents are the document under test and a trusted photo. It has the
// document's attributes, and also `live`, `live_subject`, and for a morph the `contributor` that the live photo shows.
struct Pairing {
  static constexpr int usual_most = 5;

  Rows pairs{};
  // Documents that are left out, because there is no other photo of their people.
  std::size_t lone_bona_fide = 0;
  std::size_t lone_morphs = 0;
  // Morphs that could be paired only with the photos that they were made from.
  std::size_t with_sources = 0;
};

// `attributes` are those of the trial, which are usually the document's.
RowPtr make_pair_row(const RowPtr& document, const RowPtr& live, Attributes attributes);

// A document whose manifest fixes its pairs gets just those. Any other is paired with up to `most` trusted photos of
// each of its people: their live photos, or else their other documents, from its own dataset if that has any.
Pairing make_pairs(const Rows& photos, std::size_t most);

// Throws InputError, at the port, unless the rows are pairs.
void expect_pairs(const Rows& rows, const std::string& port);

}  // namespace morphflow
