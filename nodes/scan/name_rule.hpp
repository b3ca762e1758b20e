#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/data/row.hpp"

namespace morphflow {

// Reads a manifest's columns from the end of a photo's path.
class NameRule {
 public:
  // `pattern` is a regular expression whose named groups are columns. It starts at a folder or at the file's name, may
  // leave out the extension, and ignores letter case. Throws InputError.
  explicit NameRule(const std::string& pattern, Attributes fixed = {});

  [[nodiscard]] std::optional<Attributes> match(const std::filesystem::path& photo) const;

 private:
  struct Compiled;

  std::shared_ptr<const Compiled> compiled_;
  std::vector<std::string> groups_;
  Attributes fixed_;
};

// The layouts of the field's corpora, from layouts.json. The label `source` marks a photo that is no trial.
const std::vector<NameRule>& known_layouts();

}  // namespace morphflow
