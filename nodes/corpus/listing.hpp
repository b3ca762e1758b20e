#pragma once

#include <vector>

#include "engine/graph/node.hpp"

// From the lines of manifests, which are trials, to the photos that they show.
namespace morphflow {

// What a manifest says of a photo beyond its attributes.
struct Listed final : Origin {
  struct FixedPair {
    // The whole line.
    Attributes attributes;
    RowPtr live;
  };

  // Its manifest was given as one whole side of the experiment.
  bool has_given_side = false;
  std::vector<FixedPair> pairs{};
};

inline const Listed* listing_of(const Row& row) { return dynamic_cast<const Listed*>(row.origin.get()); }

// The photos, and after them those of a known person that only their `live` columns name.
Rows with_listed_live_photos(const Rows& photos);

// It also holds for a pair whose document's does.
bool has_given_side(const Row& row);

// Whether it fails to name a person whom it shows.
bool lacks_people(const RowPtr& row);

// Gives a line the id of its photo, or its failure. Its files must have been identified.
void take_photo_id(Row& line);

// One row for each photo of each dataset and role, with the attributes that all its lines agree on. The lines' files
// must have been identified. A trial that is listed twice counts once, with a note. Throws InputError if two lines
// contradict each other.
Rows photos_of(std::vector<Row> lines, Planning& planning);

}  // namespace morphflow
