#pragma once

#include "detector/saved_detector.hpp"

namespace morphflow {

// A PNG file of the document's aligned face: red where it speaks for a morph, and blue where it speaks against one. A
// detector of patches shows their own evidence. Any other shows how far its score moves when a part is hidden. Throws
// RunError if the trial cannot be judged.
std::string heat_map_png(const SavedDetector& detector, const RowPtr& trial);

}  // namespace morphflow
