#pragma once

#include "nodes/scan/scan.hpp"
#include "nodes/scan/walk.hpp"

namespace morphflow {

// A line for each photo whose name or folders say what it is: by the user's patterns if there are any, and else by the
// known layouts and by folders such as bonafide/ and morph/. Throws InputError if there is no such photo.
Scan place_photos(const std::vector<FoundPhoto>& photos, const std::vector<std::string>& patterns);

}  // namespace morphflow
