#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "nodes/evaluation/score_sheet.hpp"

// Scores as other programs save them. The trials have no people yet, and their scores are as they were written. All
// throw InputError.
namespace morphflow {

// Where `morphflow score` says what a trial shares with its detector's training. A table that has any is refused.
inline const std::string leak_column = "trained_on";

struct ScoreFile {
  std::string name{};
  ScoreSheet sheet{};
  // The names of its columns, in their order. It is empty for a list that has no header.
  std::vector<std::string> header{};
};

// A table with a header that names a score and a label, or else lines of `label score`. Of a table, it keeps the
// manifest's columns, those in `wanted`, those before `path`, and `detector`.
ScoreFile read_score_file(const std::filesystem::path& path, const std::string& morph_label,
                          const std::vector<std::string>& wanted);

// A file for each class, with a score at the end of each line.
ScoreFile read_score_lists(const std::filesystem::path& bona_fide, const std::filesystem::path& morphs);

}  // namespace morphflow
