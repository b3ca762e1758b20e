#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/graph/node.hpp"
#include "nodes/evaluation/error_rates.hpp"

namespace morphflow {

// A text for each trial, with each distinct one held once. Trials past its end have the empty text.
class TextColumn {
 public:
  void add(const std::string& value);
  // Spells each value in one way, as settle_trials() does.
  void settle();

  [[nodiscard]] std::size_t code(std::size_t trial) const { return trial < codes_.size() ? codes_[trial] : 0; }
  [[nodiscard]] const std::string& operator[](std::size_t trial) const { return values_[code(trial)]; }
  // By code. The first is the empty text, whether or not a trial has it.
  [[nodiscard]] const std::vector<std::string>& values() const { return values_; }
  [[nodiscard]] bool is_blank() const { return values_.size() == 1; }

 private:
  std::vector<std::uint32_t> codes_;
  std::vector<std::string> values_{""};
  std::unordered_map<std::string, std::uint32_t> code_of_{{"", 0}};
};

// The trials of one experiment, column by column, so that millions of them take little room.
struct ScoreSheet {
  std::vector<Trial> trials{};
  std::map<std::string, TextColumn> columns{};
  // The datasets that were given as a test set, and not split.
  std::set<std::string> tested_whole{};

  // A blank one if it has none of that name.
  [[nodiscard]] const TextColumn& column(const std::string& name) const;
};

// With `dataset` and the columns that are named.
ScoreSheet sheet_of(const Rows& rows, const std::vector<float>& scores, const std::vector<std::string>& columns);

// One per row of the input, and NaN for those that failed. `place` is the index within each row's tensor.
std::vector<float> read_scores(Reader& reader, const Input& input, std::size_t place = 0);

// Failures have a NaN score.
std::vector<Trial> trials_of(const Rows& rows, const std::vector<float>& scores);

// Throws InputError if a class is missing, or if a dataset's morphs have no bona fide photos to be compared with.
void check_classes(const ScoreSheet& sheet);

}  // namespace morphflow
