#pragma once

#include <filesystem>
#include <vector>

namespace morphflow {

struct FoundPhoto {
  // Absolute.
  std::filesystem::path path;
  // The folder that the user named.
  std::filesystem::path top;
};

// What lies below some folders, in the order of the paths.
struct Findings {
  std::vector<FoundPhoto> photos{};
  std::vector<std::filesystem::path> pair_lists{};
  // Hidden files, and those that are neither photos, landmarks nor pair lists.
  std::vector<std::filesystem::path> strays{};
};

// It follows links, and enters each folder once. A file among the paths is a pair list. Throws InputError.
Findings walk(const std::vector<std::filesystem::path>& paths);

// Absolute, and without a final slash.
std::filesystem::path whole_path(const std::filesystem::path& path);

}  // namespace morphflow
