#include "nodes/corpus/spellings.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/ranges.h>
#include <unicode/normalizer2.h>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// Standard words, each with its other spellings as plain() gives them.
using Spellings = std::map<std::string, std::vector<std::string_view>, std::less<>>;

const Spellings& column_spellings() {
  static const Spellings spellings{
      {"path", {"imagepath", "imgpath", "filepath", "file", "filename", "image", "photo", "image1", "document"}},
      {"label", {"class", "groundtruth", "gt", "ytrue"}},
      {"subject", {"subjectid", "subject1", "identity", "person"}},
      {"subject2", {"subjectid2", "identity2", "person2"}},
      {"role", {}},
      {"live", {"livepath", "probe", "image2"}},
      {"live_subject", {"livesubject"}},
      {"contributor", {}},
      {"attempt", {}},
      {"tool", {"morphtool"}},
      {"dataset", {}},
      {"population", {}},
      {"split", {}},
      {"fold", {}},
      {"landmarks", {}},
  };
  return spellings;
}

const std::map<std::string, Spellings>& value_spellings() {
  static const std::map<std::string, Spellings> spellings{
      {"label", {{"bonafide", {"genuine", "real"}}, {"morph", {"morphs", "morphed", "attack", "attacks"}}}},
      {"role", {{"document", {}}, {"live", {}}}},
      {"split", {{"train", {"training"}}, {"validation", {"val", "valid", "dev"}}, {"test", {"testing", "eval"}}}},
  };
  return spellings;
}

std::string plain(std::string_view text) {
  std::string word = folded(text);
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return word;
}

const std::string* standard_word(const Spellings& spellings, std::string_view text) {
  const std::string word = plain(text);
  for (const auto& [standard, others] : spellings) {
    if (standard == word || std::ranges::contains(others, word)) {
      return &standard;
    }
  }
  return nullptr;
}

}  // namespace

std::string folded(std::string_view text) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return result.erase(result.find_last_not_of('.') + 1);
}

std::string column_name(std::string_view header) {
  const std::string* standard = standard_word(column_spellings(), header);
  return standard != nullptr ? *standard : boost::to_lower_copy(std::string(header));
}

std::string standard_value(const std::string& column, std::string_view text) {
  const std::string* standard = standard_word(value_spellings().at(column), text);
  return standard != nullptr ? *standard : "";
}

bool means_nothing(std::string_view value) {
  constexpr std::array words{"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "-"};
  return std::ranges::contains(words, value);
}

std::map<std::string, std::string> other_spellings(const std::map<std::string, std::size_t>& counts) {
  std::map<std::string, std::pair<std::size_t, std::string>> commonest;
  for (const auto& [spelling, count] : counts) {
    auto& best = commonest[folded(spelling)];
    best = std::max(best, {count, spelling});
  }
  std::map<std::string, std::string> others;
  for (const std::string& spelling : std::views::keys(counts)) {
    if (const std::string& best = commonest.at(folded(spelling)).second; best != spelling && !spelling.empty()) {
      others[spelling] = best;
    }
  }
  return others;
}

bool is_standard_column(std::string_view name) { return column_spellings().contains(name); }

void check_distinct(const std::vector<std::string>& names, std::string_view place) {
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!name.empty() && !seen.insert(name).second) {
      throw InputError("{}: two columns both mean '{}'; rename or remove one", place, name);
    }
  }
}

void spell_as_standard(Attributes& attributes, std::string_view place) {
  for (const std::string& column : std::views::keys(column_spellings())) {
    if (means_nothing(attributes[column])) {
      attributes.set(column, "");
    }
  }
  for (const auto& [column, spellings] : value_spellings()) {
    const std::string& value = attributes[column];
    if (value.empty() || spellings.contains(value)) {
      continue;
    }
    const std::string standard = standard_value(column, value);
    if (standard.empty() && column == "label" && (value == "0" || value == "1")) {
      throw InputError(
          "{}: the label '{}' means morph in some projects and bona fide in others; which is the morph here? "
          "`morphflow scan LIST.csv --morph-label 1` writes the list again with words",
          place, value);
    }
    if (standard.empty()) {
      throw InputError("{}: the {} '{}' is unknown; write {}", place, column, value,
                       fmt::join(std::views::keys(spellings), " or "));
    }
    attributes.set(column, standard);
  }
}

}  // namespace morphflow
