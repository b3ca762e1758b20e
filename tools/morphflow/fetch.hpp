#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "nodes/assets/assets.hpp"

namespace morphflow {

// Gets those of the asset's files that `folder` lacks or holds wrongly, and returns how many. With a mirror, they come
// from MIRROR/ASSET/PATH. A file appears under its name only once its SHA-256 is right. Throws RunError.
std::size_t fetch(
    const Asset& asset, const std::filesystem::path& folder, std::string mirror,
    const std::function<void()>& after_each_file = [] {});

}  // namespace morphflow
