#include "nodes/tables/word_lines.hpp"

#include <algorithm>

namespace morphflow {

WordLines::WordLines(std::string_view text, std::string_view separators) : rest_(text) {
  for (const std::string_view letters : {std::string_view(" \t\r\n\""), separators}) {
    std::ranges::for_each(letters, [&](unsigned char letter) { ends_word_[letter] = true; });
  }
}

bool WordLines::next(std::vector<std::string_view>& words) {
  words.clear();
  line_ += rest_.empty() ? 0 : 1;
  while (!rest_.empty()) {
    const auto end = std::ranges::find_if(rest_, [&](unsigned char letter) { return ends_word_[letter]; });
    if (end != rest_.begin()) {
      words.emplace_back(rest_.begin(), end);
    }
    rest_ = {end, rest_.end()};
    const bool ends_line = rest_.size() <= 1 || rest_.front() == '\n' || rest_.front() == '\r';
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    if (ends_line && !words.empty() && !words.front().starts_with('#')) {
      return true;
    }
    if (ends_line) {
      words.clear();
      ++line_;
    }
  }
  return false;
}

}  // namespace morphflow
