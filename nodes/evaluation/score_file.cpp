#include "nodes/evaluation/score_file.hpp"

#include <algorithm>

#include "engine/data/files.hpp"
#include "nodes/corpus/labels.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/numbers.hpp"
#include "nodes/tables/word_lines.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// The first that a table has is its score.
constexpr std::array score_names{"score",       "scores", "morph_score", "y_score",
                                 "probability", "prob",   "prediction",  "pred"};

Fields names_in(const Fields& header) {
  Fields names;
  std::ranges::transform(header, std::back_inserter(names), column_name);
  return names;
}

std::size_t index_of(const Fields& names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

std::size_t score_index(const Fields& names) {
  const auto name = std::ranges::find_first_of(score_names, names);
  return name == score_names.end() ? names.size() : index_of(names, *name);
}

double read_score(std::string_view text, NumberReader& numbers) {
  const auto score = numbers.read(text);
  if (!score && !means_nothing(text)) {
    throw InputError("the score '{}' is not a number", text);
  }
  return score.value_or(NAN);
}

void read_table(CsvReader& csv, LabelReader labels, const Fields& wanted, ScoreFile& file) {
  file.header = names_in(csv.header());
  const Fields& names = file.header;
  check_distinct(names, csv.place());
  const std::size_t score = score_index(names);
  const std::size_t label = index_of(names, "label");
  const std::size_t leak = index_of(names, leak_column);
  const std::size_t leading = index_of(names, "path") % names.size();
  std::vector<std::pair<std::size_t, TextColumn*>> kept;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_wanted =
        is_standard_column(names[i]) || names[i] == "detector" || std::ranges::contains(wanted, names[i]);
    if (i != score && i != label && !names[i].empty() && (i < leading || is_wanted)) {
      kept.emplace_back(i, &file.sheet.columns[names[i]]);
    }
  }
  NumberReader numbers;
  const std::string none;
  for (Fields fields; csv.next(fields);) {
    try {
      if (leak < names.size() && !means_nothing(fields[leak]) && !fields[leak].empty()) {
        throw InputError("leak: the detector was trained on {}; score other people", fields[leak]);
      }
      file.sheet.trials.push_back(
          {.score = read_score(fields[score], numbers), .is_morph = labels.is_morph(fields[label])});
    } catch (const InputError& error) {
      throw InputError("{}: {}", csv.place(), error.what());
    }
    for (const auto& [index, column] : kept) {
      column->add(means_nothing(fields[index]) ? none : fields[index]);
    }
  }
  numbers.check_marks(file.name);
}

// Calls `take` with the words and the score of each line. What stands above the first score is a title.
template <class Take>
void read_list(std::string_view text, const fs::path& path, std::string_view separators, const Take& take) {
  WordLines lines(text, separators);
  NumberReader numbers;
  bool has_begun = false;
  for (std::vector<std::string_view> words; lines.next(words);) {
    try {
      has_begun = has_begun || numbers.read(words.back());
      if (has_begun) {
        take(words, read_score(words.back(), numbers));
      }
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", path.string(), lines.line(), error.what());
    }
  }
  numbers.check_marks(path);
}

// A comma separates unless it is what the numbers have in place of a point.
std::string_view separators_of(std::string_view text, bool has_labels) {
  const bool is_split_otherwise = !has_labels || text.find_first_of(" \t;|") != std::string_view::npos;
  return is_split_otherwise && !text.contains('.') ? ";|" : ",;|";
}

}  // namespace

ScoreFile read_score_file(const fs::path& path, const std::string& morph_label, const Fields& wanted) {
  CsvReader csv(path, [](const Fields& fields) {
    const Fields names = names_in(fields);
    return score_index(names) < names.size() && index_of(names, "label") < names.size();
  });
  ScoreFile file{.name = path};
  file.sheet.trials.reserve(std::ranges::count(csv.text(), '\n') + 1);
  LabelReader labels(morph_label);
  if (!csv.header().empty()) {
    read_table(csv, labels, wanted, file);
  } else {
    read_list(csv.text(), path, separators_of(csv.text(), true), [&](const auto& words, double score) {
      if (words.size() != 2) {
        throw InputError(
            "this is not `label score`, and no header names a `label` and a `score` column; lists of one class each "
            "are given as --bonafide and --morph");
      }
      file.sheet.trials.push_back({.score = score, .is_morph = labels.is_morph(std::string(words.front()))});
    });
  }
  if (file.sheet.trials.empty()) {
    throw InputError("{} has no scores; a table needs a `label` and a `score` column", file.name);
  }
  return file;
}

ScoreFile read_score_lists(const fs::path& bona_fide, const fs::path& morphs) {
  ScoreFile file{.name = fmt::format("{} and {}", bona_fide.string(), morphs.string())};
  for (const bool is_morph : {false, true}) {
    const fs::path& path = is_morph ? morphs : bona_fide;
    const std::string text = read_text(path, CsvReader::max_bytes);
    read_list(text, path, separators_of(text, false), [&](const auto& /*words*/, double score) {
      file.sheet.trials.push_back({.score = score, .is_morph = is_morph});
    });
    if (file.sheet.trials.empty() || file.sheet.trials.back().is_morph != is_morph) {
      throw InputError("{} has no scores", path.string());
    }
  }
  return file;
}

}  // namespace morphflow
