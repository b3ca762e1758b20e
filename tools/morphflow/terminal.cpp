#include "tools/morphflow/terminal.hpp"

#include <algorithm>
#include <ranges>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

constexpr std::size_t line_width = 100;

// Users' text must not steer the terminal.
std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, ' ');
  return result;
}

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void say(std::string_view line) {
  fmt::print(stderr, "{}{}\n", is_terminal(stderr) ? "\r\033[K" : "", printable(line));
}

std::string aligned(const TextTable& table) {
  std::vector<Fields> lines = table.rows;
  lines.insert(lines.begin(), table.header);
  std::vector<std::size_t> widths(table.header.size());
  for (const Fields& line : lines) {
    std::ranges::transform(widths, line, widths.begin(),
                           [](std::size_t width, const auto& field) { return std::max(width, field.size()); });
  }
  std::string text;
  for (const Fields& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const bool is_figure = i + table.figure_columns >= line.size();
      text += fmt::format(fmt::runtime(is_figure ? "{:>{}}  " : "{:<{}}  "), printable(line[i]), widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return table.footnote.empty() ? text : text + table.footnote + '\n';
}

void print(const TextTable& table) {
  fmt::print("{}", is_terminal(stdout) ? aligned(table) : table.csv());
  flush_output();
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

std::string wrapped(std::string_view text, std::size_t indent) {
  std::string lines;
  std::string line;
  for (const auto word : std::views::split(text, ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > line_width) {
      lines += std::exchange(line, {}) + '\n';
    }
    line.append(line.empty() ? indent : 1, ' ').append(word.begin(), word.end());
  }
  return lines + line + '\n';
}

}  // namespace morphflow
