#include "tools/morphflow/shell.hpp"

#include <algorithm>
#include <ranges>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

namespace morphflow {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=/.,:").contains(static_cast<char>(letter));
  };
  return !word.empty() && std::ranges::all_of(word, is_plain)
             ? word
             : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(words | std::views::transform(shell_word), " "));
}

}  // namespace morphflow
