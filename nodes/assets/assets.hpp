#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace morphflow {

// Faces or a model that `morphflow fetch` can get.
struct Asset {
  struct File {
    // Below the asset's folder.
    std::string path;
    std::string sha256;
    // It ends in .bz2 if what lies there is packed.
    std::string url;
  };

  std::string name;
  std::string content;
  std::string terms;
  std::vector<File> files;
};

inline constexpr std::size_t max_model_bytes = std::size_t{2} << 30U;

const std::vector<Asset>& asset_catalogue();

// $MORPHFLOW_ASSETS, or else morphflow/assets in the user's XDG data folder.
std::filesystem::path assets_folder();

// The variable `own` if it is set; else `below` in the folder that `xdg` names, or in `fallback` under the home folder.
std::filesystem::path user_folder(const char* own, const char* xdg, std::string_view fallback, std::string_view below);

// Throws InputError, naming the command that gets the asset, if the file is not there.
std::filesystem::path asset_file(std::string_view asset, std::string_view path);

// The bytes of a model's files, in the order of their names. Throws InputError if one is missing or damaged.
std::vector<std::string> read_model(std::string_view asset);

// What stands for those bytes in a cache key. Throws InputError if a file is missing.
std::string model_fingerprint(std::string_view asset);

// From now on, the two above do without the asset folder for a file that has just these bytes.
void offer_model_file(std::string_view bytes);

std::string sha256_of(std::string_view bytes);

}  // namespace morphflow
