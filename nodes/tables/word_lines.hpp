#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

namespace morphflow {

// Reads a list that has no header, as words between spaces, tabs and the `separators`. Quotes around a word are
// dropped, and so are empty lines and those that start with #.
class WordLines {
 public:
  // The text must outlive it.
  WordLines(std::string_view text, std::string_view separators);

  // Returns false at the end.
  bool next(std::vector<std::string_view>& words);
  // Of the last words, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::string_view rest_;
  std::array<bool, 256> ends_word_{};
  std::size_t line_ = 0;
};

}  // namespace morphflow
