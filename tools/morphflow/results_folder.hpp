#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "engine/data/files.hpp"

namespace morphflow {

// A run's --out folder. Files are made in a hidden folder inside it and moved into place together, where they replace
// those of the last run. A file that no run wrote is never replaced or deleted.
class ResultsFolder {
 public:
  using Names = std::set<std::filesystem::path>;

  // `graph` is the name of the graph's file. Throws InputError if the folder cannot be used.
  ResultsFolder(std::filesystem::path folder, const std::string& graph);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_.path(); }
  [[nodiscard]] bool holds_results() const { return holds_results_; }

  // Moves run.json and these files from the draft. Throws InputError, before it changes anything, if one of the
  // user's files is in the way.
  void publish(const Names& files) const;

 private:
  void check_free(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  Unfinished draft_;
  Names replaceable_;
  // Of those, the ones that must not outlive their run.
  Names stale_;
  bool holds_results_ = false;
};

}  // namespace morphflow
