#include "nodes/tables/text_table.hpp"

#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "nodes/tables/word_lines.hpp"

namespace morphflow::test {
namespace {

const TextTable table{
    .header = {"tool", "D-EER %"}, .rows = {{"<b>a_b|c", "1.5"}, {"\\input{x} & $\n[", "*2.0"}}, .figure_columns = 1};

TEST(TextTable, KeepsTextAsTextInMarkdown) {
  EXPECT_EQ(table.markdown(), R"(| tool | D-EER % |
|---|--:|
| \<b\>a\_b\|c | 1.5 |
| \\input{x} \& \$ \[ | \*2.0 |
)");
}

TEST(TextTable, KeepsTextAsTextInLatex) {
  EXPECT_EQ(table.latex(), R"(\begin{tabular}{lr}
\toprule
tool & D-EER \% \\
\midrule
\textless{}b\textgreater{}a\_b\textbar{}c & 1.5 \\
\textbackslash{}input\{x\} \& \$ {[} & {*}2.0 \\
\bottomrule
\end{tabular}
)");
}

TEST(WordLines, GiveBackTheWordsAndLinesOfAnyList) {
  Random random(Digest::of("word lines"));
  const auto one_of = [&](const std::vector<std::string>& texts) { return texts[random.below(texts.size())]; };
  for (int round = 0; round < 300; ++round) {
    const std::string line_end = one_of({"\n", "\r\n", "\r"});
    std::string text;
    std::map<std::size_t, std::vector<std::string>> written;
    for (std::size_t line = 1, last = 1 + random.below(6); line <= last; ++line) {
      text += one_of({"", " ", "\t"});
      for (std::size_t words = random.below(3); words > 0; --words) {
        text += written[line].emplace_back(one_of({"a", "-1.5", "b.jpg"}));
        text += words > 1 ? one_of({" ", "\t", " ; "}) : one_of({"", " "});
      }
      text += line < last ? line_end : one_of({"", line_end});
    }
    std::map<std::size_t, std::vector<std::string>> read;
    WordLines lines(text, ";");
    for (std::vector<std::string_view> words; lines.next(words);) {
      read[lines.line()].assign(words.begin(), words.end());
    }
    ASSERT_EQ(read, written) << text;
  }
}

}  // namespace
}  // namespace morphflow::test
