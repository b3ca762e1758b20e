#include "nodes/assets/assets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <openssl/sha.h>
#include <tbb/concurrent_map.h>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"
#include "nodes/embedded.hpp"

namespace morphflow {
namespace {

std::vector<Asset> read_catalogue() {
  std::vector<Asset> assets;
  for (const auto& entry : nlohmann::json::parse(embedded_file("assets/assets.json"))) {
    Asset& asset = assets.emplace_back(entry.at("name"), entry.at("content"), entry.at("terms"));
    for (const auto& source : entry.at("sources")) {
      for (const auto& [name, sha256] : source.at("sha256").items()) {
        asset.files.push_back({.path = source.at("folder").get<std::string>() + name,
                               .sha256 = sha256,
                               .url = source.at("url").get<std::string>() + name + source.value("packed_as", "")});
      }
    }
  }
  return assets;
}

std::filesystem::path variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

const std::vector<Asset::File>& files_of(std::string_view asset) {
  return std::ranges::find(asset_catalogue(), asset, &Asset::name)->files;
}

// By their SHA-256, so they can stand in for nothing but the same bytes.
auto& offered_files() {
  static tbb::concurrent_map<std::string, std::string> files;
  return files;
}

}  // namespace

const std::vector<Asset>& asset_catalogue() {
  static const std::vector<Asset> assets = read_catalogue();
  return assets;
}

std::filesystem::path assets_folder() {
  return user_folder("MORPHFLOW_ASSETS", "XDG_DATA_HOME", ".local/share", "morphflow/assets");
}

std::filesystem::path user_folder(const char* own, const char* xdg, std::string_view fallback, std::string_view below) {
  if (!variable(own).empty()) {
    return variable(own);
  }
  return (variable(xdg).empty() ? variable("HOME") / fallback : variable(xdg)) / below;
}

std::filesystem::path asset_file(std::string_view asset, std::string_view path) {
  std::filesystem::path file = assets_folder() / asset / path;
  if (!std::filesystem::exists(file)) {
    throw InputError("{} is missing; get it with `morphflow fetch {}`", file.string(), asset);
  }
  return file;
}

std::vector<std::string> read_model(std::string_view asset) {
  std::vector<std::string> contents;
  for (const Asset::File& file : files_of(asset)) {
    if (offered_files().contains(file.sha256)) {
      contents.push_back(offered_files().at(file.sha256));
      continue;
    }
    const std::filesystem::path path = asset_file(asset, file.path);
    if (sha256_of(contents.emplace_back(read_file(path, max_model_bytes))) != file.sha256) {
      throw InputError("{} is damaged; get it again with `morphflow fetch {}`", path.string(), asset);
    }
  }
  return contents;
}

std::string model_fingerprint(std::string_view asset) {
  std::string fingerprint;
  for (const Asset::File& file : files_of(asset)) {
    if (!offered_files().contains(file.sha256)) {
      asset_file(asset, file.path);
    }
    fingerprint += file.sha256;
  }
  return fingerprint;
}

void offer_model_file(std::string_view bytes) { offered_files().emplace(sha256_of(bytes), bytes); }

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace morphflow
