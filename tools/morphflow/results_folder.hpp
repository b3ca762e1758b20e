#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "engine/data/files.hpp"

namespace morphflow {

// A run's --out folder. Files are made in a hidden folder inside it and moved into place together, where they replace
// those of the last run. A file that no run wrote is never replaced or deleted. run.json goes first and comes last, so
// a folder that has one holds the whole of one run, and no folder ever holds files of two.
class ResultsFolder {
 public:
  using Names = std::set<std::filesystem::path>;

  // `graph` is the name of the graph's file. Throws InputError if the folder cannot be used.
  ResultsFolder(std::filesystem::path folder, const std::string& graph);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_.path(); }
  [[nodiscard]] bool holds_results() const { return holds_results_; }

  // Moves run.json and these files from the draft. Throws InputError, before it changes anything, if one of the
  // user's files is in the way.
  void publish(const Names& files) const;

 private:
  void read_record(const std::string& graph);
  void remove_abandoned_drafts() const;
  void check_free(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  Unfinished draft_;
  // Held on the draft, to tell it from those of runs that were killed.
  int lock_ = -1;
  Names replaceable_;
  // Of those, the ones that must not outlive their run.
  Names stale_;
  bool holds_results_ = false;
};

}  // namespace morphflow
