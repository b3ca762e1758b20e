#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The folder of a cache: which files in it are the cache's, and who may read them.
namespace morphflow {

enum class CacheFile : std::uint8_t { pack, checkpoint, unfinished };

// Those whose whole names are of the form that the cache gives them. Packs come oldest first.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, CacheFile kind);

// A new folder is private. Whether it could be made shows at the first write.
void make_cache_folder(const std::filesystem::path& folder);

// Lets only its owner read a new file of the cache, and the folder's group if the cache is shared.
void restrict_access(const std::filesystem::path& file);

// Opens the folder and the caller's files in it to a group, or with none closes them again. Throws InputError.
void share_cache(const std::filesystem::path& folder, const std::optional<std::string>& group);

}  // namespace morphflow
