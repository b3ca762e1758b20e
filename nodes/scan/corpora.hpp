#pragma once

#include <string>
#include <vector>

#include "engine/data/row.hpp"

namespace morphflow {

// Gives each line a dataset. Morphs have that of their layout, or else `fallback`. A bona fide photo joins the corpus
// of its population whose morphs lie nearest, and is listed again for each such corpus that would have none.
void gather_corpora(std::vector<Attributes>& lines, const std::string& fallback);

}  // namespace morphflow
