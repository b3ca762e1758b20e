#include "nodes/corpus/trial.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/ranges.h>
#include <unicode/normalizer2.h>

#include "engine/graph/diagnostic.hpp"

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

// An id without what a spreadsheet may change: leading zeros, a final ".0".
std::string loose_id(const std::string& subject) {
  std::string id = folded(subject);
  id.erase(0, id.find_first_not_of('0'));
  return id.ends_with(".0") ? id.substr(0, id.size() - 2) : id;
}

void check_subjects(const std::vector<Row>& rows) {
  std::unordered_map<std::string, std::set<Person>> alike;
  for (const Row& row : rows) {
    for (const Person& person : row.people) {
      std::set<Person>& known = alike[loose_id(person.subject)];
      if (!known.insert(person).second) {
        continue;
      }
      for (const auto& [subject, population] : known) {
        const bool may_meet = population == person.population || population.empty() || person.population.empty();
        if (subject != person.subject && may_meet) {
          throw InputError(
              "the subjects '{}' and '{}' may be one person, as when a spreadsheet drops zeros; write each id in one "
              "way",
              subject, person.subject);
        }
      }
    }
  }
}

void settle_spelling(std::vector<Row>& rows, const std::string& column) {
  std::map<std::string, std::size_t> counts;
  std::ranges::for_each(rows, [&](const Row& row) { ++counts[row[column]]; });
  const auto others = other_spellings(counts);
  for (Row& row : rows) {
    if (const auto other = others.find(row[column]); other != others.end()) {
      row.attributes.set(column, other->second);
    }
  }
}

}  // namespace

bool is_labelled_document(const Row& row) {
  if (!is_live(row) && row["label"].empty()) {
    throw InputError("{} has no label; give it `bonafide` or `morph` in a `label` column", row.name());
  }
  return !is_live(row);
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

Row make_trial(Attributes attributes, std::string_view place) {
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
          "`morphflow "
          "scan LIST.csv --morph-label 1` writes the list again with words",
          place, value);
    }
    if (standard.empty()) {
      throw InputError("{}: the {} '{}' is unknown; write {}", place, column, value,
                       fmt::join(std::views::keys(spellings), " or "));
    }
    attributes.set(column, standard);
  }
  Row row{.attributes = std::move(attributes)};
  for (const char* column : {"subject", "subject2"}) {
    if (!row[column].empty()) {
      row.people.push_back({.subject = row[column], .population = folded(row["population"])});
    }
  }
  return row;
}

void settle_trials(std::vector<Row>& rows) {
  check_subjects(rows);
  for (const char* column : {"dataset", "tool", "population", "gender", "ethnicity"}) {
    settle_spelling(rows, column);
  }
}

std::string subjects_text(const Row& row) {
  return fmt::to_string(fmt::join(row.people | std::views::transform(&Person::subject), " + "));
}

std::string folded(std::string_view text) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return result.erase(result.find_last_not_of('.') + 1);
}

std::vector<std::string> attribute_names(const Rows& rows) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const RowPtr& row : rows) {
    for (const auto& [name, value] : row->attributes) {
      if (seen.insert(name).second) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::vector<std::string> values_of(const Row& row, const std::vector<std::string>& attributes) {
  std::vector<std::string> values;
  std::ranges::transform(attributes, std::back_inserter(values), [&](const std::string& name) { return row[name]; });
  return values;
}

std::string known_column(const Rows& rows, const std::string& asked, const std::string& parameter) {
  std::string name = column_name(asked);
  if (!is_standard_column(name) &&
      std::ranges::none_of(rows, [&](const RowPtr& row) { return row->attributes.contains(name); })) {
    throw InputError("the rows have no column '{}'; {}", asked, suggest(name, attribute_names(rows))).at(parameter);
  }
  return name;
}

const char* missing_class(const Rows& rows) {
  const auto morphs = std::ranges::count_if(rows, [](const RowPtr& row) { return is_morph(*row); });
  if (morphs == 0) {
    return "morphs";
  }
  return morphs == std::ssize(rows) ? "bona fide rows" : nullptr;
}

bool describes_only_morphs(const Rows& rows, const std::string& attribute) {
  return attribute == "tool" ||
         std::ranges::all_of(rows, [&](const RowPtr& row) { return is_morph(*row) || (*row)[attribute].empty(); });
}

std::vector<Group> group_by(const Rows& rows, const std::string& attribute) {
  std::map<std::string, std::vector<std::size_t>> members;
  std::vector<std::size_t> in_every_group;
  const bool is_for_morphs = describes_only_morphs(rows, attribute);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& value = (*rows[i])[attribute];
    (is_for_morphs && !is_morph(*rows[i]) ? in_every_group : members[value]).push_back(i);
  }
  std::vector<Group> groups;
  for (const auto& [value, own] : members) {
    Group& group = groups.emplace_back(Group{.value = value, .members = {}});
    std::ranges::merge(own, in_every_group, std::back_inserter(group.members));
  }
  return groups;
}

}  // namespace morphflow
