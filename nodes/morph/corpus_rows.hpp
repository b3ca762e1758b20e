#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/graph/node.hpp"

namespace morphflow {

struct MorphProtocol {
  std::vector<std::string> tools{};
  std::size_t partners = 0;
  std::size_t folds = 0;
  std::uint64_t seed = 0;
  // Whether a document without landmarks will get some.
  bool finds_landmarks = false;
};

// The rows of a corpus made from bona fide photos: one with a single parent for each photo, and one with two for each
// tool and pair. People are dealt into folds before they are paired, so no split by fold loses a morph. Throws
// InputError if there is nobody to pair.
std::vector<Row> plan_morph_corpus(const Rows& photos, const MorphProtocol& protocol, Planning& planning);

}  // namespace morphflow
