#include "nodes/tables/text_table.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include <fmt/ranges.h>

namespace morphflow {
namespace {

using Escape = std::string (*)(char);

std::string escaped(const std::string& text, Escape escape) {
  std::string result;
  for (const char letter : text) {
    result += static_cast<unsigned char>(letter) < ' ' ? " " : escape(letter);
  }
  return result;
}

std::string for_markdown(char letter) {
  constexpr std::string_view special = R"(\`*_[]<>|&~$)";
  return special.contains(letter) ? std::string{'\\', letter} : std::string{letter};
}

std::string for_latex(char letter) {
  // A bracket or a star would be read as an option of the \\ before it.
  static const std::map<char, std::string> words{{'\\', R"(\textbackslash{})"},
                                                 {'~', R"(\textasciitilde{})"},
                                                 {'^', R"(\textasciicircum{})"},
                                                 {'<', R"(\textless{})"},
                                                 {'>', R"(\textgreater{})"},
                                                 {'|', R"(\textbar{})"},
                                                 {'[', "{[}"},
                                                 {'*', "{*}"}};
  if (const auto word = words.find(letter); word != words.end()) {
    return word->second;
  }
  return std::string_view("#$%&_{}").contains(letter) ? std::string{'\\', letter} : std::string{letter};
}

std::string joined(const Fields& fields, std::string_view separator, Escape escape) {
  const auto of_field = [&](const std::string& field) { return escaped(field, escape); };
  return fmt::to_string(fmt::join(fields | std::views::transform(of_field), separator));
}

}  // namespace

std::string TextTable::csv() const {
  return std::accumulate(rows.begin(), rows.end(), csv_line(header),
                         [](std::string text, const Fields& row) { return std::move(text) + csv_line(row); });
}

std::string TextTable::markdown() const {
  std::string text = fmt::format("| {} |\n|", joined(header, " | ", for_markdown));
  for (std::size_t i = 0; i < header.size(); ++i) {
    text += i + figure_columns < header.size() ? "---|" : "--:|";
  }
  for (const Fields& row : rows) {
    text += fmt::format("\n| {} |", joined(row, " | ", for_markdown));
  }
  return text + (footnote.empty() ? "\n" : fmt::format("\n\n{}\n", escaped(footnote, for_markdown)));
}

std::string TextTable::latex() const {
  std::string text = fmt::format("\\begin{{tabular}}{{{}{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
                                 std::string(header.size() - figure_columns, 'l'), std::string(figure_columns, 'r'),
                                 joined(header, " & ", for_latex));
  for (const Fields& row : rows) {
    text += joined(row, " & ", for_latex) + " \\\\\n";
  }
  text += "\\bottomrule\n";
  if (!footnote.empty()) {
    text += fmt::format("\\multicolumn{{{}}}{{l}}{{\\footnotesize {}}}\n", header.size(), escaped(footnote, for_latex));
  }
  return text + "\\end{tabular}\n";
}

std::string percent_text(double rate, int decimals) {
  return std::isnan(rate) ? "" : fmt::format("{:.{}f}", 100 * rate, decimals);
}

}  // namespace morphflow
