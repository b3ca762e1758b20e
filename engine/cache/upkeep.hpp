#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/cache.hpp"

// Listing, verifying and cleaning a cache. All are safe beside runs and beside each other. A file's age counts from
// when it was written.
namespace morphflow {

struct Usage {
  std::size_t entries = 0;
  std::size_t bytes = 0;
  std::filesystem::file_time_type oldest = std::filesystem::file_time_type::max();
  std::filesystem::file_time_type newest = std::filesystem::file_time_type::min();
};

// By the label of what made the entries. Labels in brackets are for what no node made.
std::map<std::string, Usage> survey_cache(const std::filesystem::path& folder);

struct Verification {
  std::size_t files = 0;
  std::size_t entries = 0;
  // What is wrong, by file.
  std::map<std::filesystem::path, std::string> faults{};
};

// Reads every byte that has a checksum.
Verification verify_cache(const std::filesystem::path& folder);

struct Cleaning {
  std::optional<std::chrono::duration<double>> older_than{};
  // The oldest files go until the rest fit.
  std::optional<std::size_t> max_bytes{};
  // All entries stay if it is unset.
  std::function<bool(const Key&)> is_needed{};
  // Whether to read everything, and drop what fails its checksum.
  bool drops_damaged = false;
};

// Removes what is asked, then merges small packs and drops the entries that later ones have replaced. It deletes a pack
// only once what stays of it is in another, and never a file that the cache did not write.
void clean_cache(const std::filesystem::path& folder, const Cleaning& cleaning);

}  // namespace morphflow
