#include "nodes/scan/placing.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <tbb/parallel_for.h>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/scan/name_rule.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// What the folders from the named one down say: bonafide/, live/, morph/TOOL/, morph_TOOL/, train/.
Attributes read_folders(const FoundPhoto& photo) {
  constexpr std::string_view tool_prefix = "morph_";
  Attributes said;
  for (const fs::path& part : photo.path.parent_path().lexically_relative(photo.top.parent_path())) {
    const std::string name = part;
    if (const std::string split = standard_value("split", name); !split.empty()) {
      said.set("split", split);
    } else if (const std::string label = standard_value("label", name); !label.empty()) {
      said.set("label", label);
      said.erase("tool");
    } else if (standard_value("role", name) == "live") {
      said.set("label", "bonafide");
      said.set("role", "live");
    } else if (folded(name).starts_with(tool_prefix) && part != photo.top.filename()) {
      said.set("label", "morph");
      said.set("tool", name.substr(tool_prefix.size()));
    } else if (said["label"] == "morph" && said["tool"].empty()) {
      said.set("tool", name);
    }
  }
  return said;
}

std::optional<Attributes> first_match(const std::vector<NameRule>& rules, const fs::path& photo) {
  for (const NameRule& rule : rules) {
    if (auto columns = rule.match(photo)) {
      return columns;
    }
  }
  return std::nullopt;
}

void fill_in(Attributes& line, const Attributes& others) {
  for (const auto& [column, value] : others) {
    if (line[column].empty() && (column != "tool" || line["label"] != "bonafide")) {
      line.set(column, value);
    }
  }
}

Attributes place_by_pattern(Attributes line, const FoundPhoto& photo) {
  if (line["label"].empty() && !line["subject2"].empty()) {
    line.set("label", "morph");
  }
  fill_in(line, read_folders(photo));
  fill_in(line, {{"label", line["tool"].empty() ? "bonafide" : "morph"}});
  return make_trial(std::move(line), photo.path.string()).attributes;
}

// In a folder of morphs, a name such as 1-12.jpg is taken for a bona fide photo only if known morphs lie beside it.
Attributes place_by_layout(const std::optional<Attributes>& matched, const FoundPhoto& photo, bool is_beside_morphs) {
  Attributes folders = read_folders(photo);
  if (!matched || ((*matched)["label"] == "bonafide" && folders["label"] == "morph" && !is_beside_morphs)) {
    return folders;
  }
  Attributes line = *matched;
  fill_in(line, folders);
  return line;
}

std::vector<std::string> words_of(const std::string& path) {
  std::vector<std::string> words;
  return boost::split(words, fs::path(path).stem().string(), boost::is_any_of("_-. "));
}

// A few odd names do not make a known corpus an unknown one.
bool has_nameless_class(const std::vector<Attributes>& lines) {
  std::map<std::string, std::ptrdiff_t> lead_of_nameless;
  std::ranges::for_each(
      lines, [&](const Attributes& line) { lead_of_nameless[line["label"]] += line["subject"].empty() ? 1 : -1; });
  return std::ranges::max(std::views::values(lead_of_nameless)) >= 0;
}

// Takes the first word of a bona fide photo's name for its person, if the name of every morph then has two people.
void name_people(std::vector<Attributes>& lines) {
  std::set<std::string> people;
  std::size_t morphs = 0;
  for (const Attributes& line : lines) {
    if (line["label"] == "bonafide") {
      people.insert(words_of(line["path"]).front());
    } else {
      ++morphs;
    }
  }
  std::vector<std::vector<std::string>> named;
  for (const Attributes& line : lines) {
    std::vector<std::string>& words = named.emplace_back(words_of(line["path"]));
    std::erase_if(words, [&](const std::string& word) { return !people.contains(word); });
    if (line["label"] == "morph" ? words.size() != 2 || words[0] == words[1] : morphs == 0) {
      return;
    }
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    lines[i].set("subject", named[i][0]);
    lines[i].set("subject2", lines[i]["label"] == "morph" ? named[i][1] : "");
    lines[i].erase("dataset");
    lines[i].erase("population");
  }
}

void add_landmarks(Attributes& line) {
  for (const char* extension : {".tem", ".pts"}) {
    if (const fs::path file = fs::path(line["path"]).replace_extension(extension); fs::exists(file)) {
      line.set("landmarks", file);
    }
  }
}

// One half of a corpus that comes in two is to be split as any other.
void drop_lone_split(std::vector<Attributes>& lines) {
  std::map<std::string, std::set<std::string>> splits;
  std::ranges::for_each(lines, [&](const Attributes& line) { splits[line["population"]].insert(line["split"]); });
  for (Attributes& line : lines) {
    if (splits.at(line["population"]).size() == 1) {
      line.erase("split");
    }
  }
}

}  // namespace

Scan place_photos(const std::vector<FoundPhoto>& photos, const std::vector<std::string>& patterns) {
  const std::vector<NameRule> rules =
      patterns.empty() ? known_layouts() : std::vector<NameRule>(patterns.begin(), patterns.end());
  std::vector<std::optional<Attributes>> matches(photos.size());
  tbb::parallel_for(0UZ, photos.size(), [&](std::size_t i) { matches[i] = first_match(rules, photos[i].path); });
  std::set<fs::path> morph_folders;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (const auto& match = matches[i]; match && (*match)["label"] == "morph") {
      morph_folders.insert(photos[i].path.parent_path());
    }
  }
  Scan scan;
  std::vector<fs::path> unplaced;
  std::vector<fs::path> sources;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const auto& match = matches[i];
    Attributes line;
    if (patterns.empty()) {
      line = place_by_layout(match, photos[i], morph_folders.contains(photos[i].path.parent_path()));
    } else if (match) {
      line = place_by_pattern(*match, photos[i]);
    }
    if (line["label"].empty() || line["label"] == "source") {
      (line["label"].empty() ? unplaced : sources).push_back(photos[i].path);
    } else {
      line.set("path", photos[i].path);
      add_landmarks(line);
      scan.lines.push_back(std::move(line));
    }
  }
  if (scan.lines.empty()) {
    throw InputError(
        "none of the {} photos could be placed, such as {}; {}", photos.size(), photos.front().path.string(),
        patterns.empty() ? "put them into bonafide/ and morph/, or describe their names with --pattern"
                         : "a pattern must match a whole file name, with or without its folders and extension");
  }
  if (patterns.empty() && has_nameless_class(scan.lines)) {
    name_people(scan.lines);
  }
  drop_lone_split(scan.lines);
  scan.note(unplaced, "photos could not be placed");
  scan.note(sources, "photos are the sources of morphs and no trials");
  return scan;
}

}  // namespace morphflow
