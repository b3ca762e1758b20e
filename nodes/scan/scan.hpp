#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/data/row.hpp"

// From dataset folders, or from a list that was made elsewhere, to the lines of a manifest.
namespace morphflow {

struct ScanOptions {
  // Folders and pair lists, or one CSV file.
  std::vector<std::filesystem::path> paths{};
  // In place of the known layouts; see NameRule.
  std::vector<std::string> patterns{};
  // For every line, if given.
  std::string dataset{};
  std::string population{};
  // For a CSV file: where its photos are on this machine, and the label that means morph.
  std::filesystem::path root{};
  std::string morph_label{};
};

struct Scan {
  // With absolute paths.
  std::vector<Attributes> lines{};
  // What was left out or could not be known.
  std::vector<std::string> notes{};

  // "12 photos could not be placed, such as a.jpg.", unless there are none.
  void note(const std::vector<std::filesystem::path>& examples, std::string_view what);
};

// It reads names only, never a photo. Throws InputError.
Scan scan(const ScanOptions& options);

}  // namespace morphflow
