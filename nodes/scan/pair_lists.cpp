#include "nodes/scan/pair_lists.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/word_lines.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

using Photos = std::vector<const Attributes*>;

// Lists for FRLL-Morphs name London's photos as AMSL does, with the JPEG quality at the end: 081_08_q58.jpg.
std::string loose_name(const fs::path& name) {
  const std::string stem = folded(name.stem().string());
  const std::size_t end = stem.find_last_not_of("0123456789");
  return end != std::string::npos && end > 0 && stem.compare(end - 1, 2, "_q") == 0 ? stem.substr(0, end - 1) : stem;
}

class PairMaker {
 public:
  explicit PairMaker(const std::vector<Attributes>& photos) {
    for (const Attributes& photo : photos) {
      const fs::path name = fs::path(photo["path"]).filename();
      by_name_[name].push_back(&photo);
      by_loose_name_[loose_name(name)].push_back(&photo);
    }
  }

  void read(const fs::path& list) {
    const std::string text = read_text(list, CsvReader::max_bytes);
    WordLines lines(text, ",;");
    for (std::vector<std::string_view> words; lines.next(words);) {
      try {
        if (words.size() != 2) {
          throw InputError("a line of a pair list has two file names");
        }
        add_trials(find(words[0], list), find(words[1], list), attempt_of(list).value_or(""));
      } catch (const InputError& error) {
        throw InputError("{}:{}: {}", list.string(), lines.line(), error.what());
      }
    }
  }

  std::vector<Attributes> trials;
  // For each trial that lacks a photo, its name; and for each that was listed before, its document.
  std::vector<fs::path> incomplete;
  std::vector<fs::path> repeated;
  std::set<const Attributes*> used;

 private:
  // The tools of a corpus use the same names. A list serves them all, unless its folder names one: FRLL-opencv.
  Photos find(std::string_view word, const fs::path& list) {
    const fs::path name = fs::path(word).filename();
    Photos photos = by_name_.contains(name) ? by_name_.at(name) : by_loose_name_[loose_name(name)];
    const std::string folder = folded(list.parent_path().filename().string());
    const auto is_of_other_tool = [&](const Attributes* photo) {
      return (*photo)["tool"].empty() || !folder.contains(folded((*photo)["tool"]));
    };
    if (!std::ranges::all_of(photos, is_of_other_tool)) {
      std::erase_if(photos, is_of_other_tool);
    }
    if (photos.size() > 1 && (*photos[0])["label"] == "bonafide") {
      throw InputError("{} may be {} or {}; scan only one of their folders", word, (*photos[0])["path"],
                       (*photos[1])["path"]);
    }
    missing_ = photos.empty() ? name : missing_;
    return photos;
  }

  void add_trials(const Photos& documents, const Photos& captures, const std::string& attempt) {
    if (documents.empty() || captures.empty()) {
      incomplete.push_back(missing_);
      return;
    }
    for (const Attributes* document : documents) {
      const Attributes* live = captures.front();
      // FRLL's bona fide list has the smiling photo first, and a detector would learn the smile.
      if ((*live)["label"] == "morph" || ((*document)["role"] == "live" && (*live)["role"] != "live")) {
        std::swap(document, live);
      }
      if (!seen_.emplace(document, live).second) {
        repeated.emplace_back((*document)["path"]);
        continue;
      }
      used.insert({document, live});
      Attributes& trial = trials.emplace_back(*document);
      trial.erase("role");
      trial.set("live", (*live)["path"]);
      trial.set("live_subject", (*live)["subject"]);
      trial.set("attempt", trial["label"] == "morph" ? attempt : "");
    }
  }

  std::unordered_map<std::string, Photos> by_name_;
  std::unordered_map<std::string, Photos> by_loose_name_;
  std::set<std::pair<const Attributes*, const Attributes*>> seen_;
  fs::path missing_;
};

}  // namespace

std::optional<std::string> attempt_of(const fs::path& list) {
  const std::string name = folded(list.stem().string());
  for (const char* attempt : {"criminal", "accomplice"}) {
    if (name.starts_with(attempt)) {
      return attempt;
    }
  }
  return name == "bonafide" || name.starts_with("bonafideattempt") ? std::optional<std::string>("") : std::nullopt;
}

void keep_listed_pairs(const std::vector<fs::path>& lists, Scan& scan) {
  PairMaker maker(scan.lines);
  std::ranges::for_each(lists, [&](const fs::path& list) { maker.read(list); });
  if (maker.trials.empty()) {
    throw InputError("{} names no pair of the photos that were found", lists.front().string());
  }
  std::vector<fs::path> unused;
  for (const Attributes& photo : scan.lines) {
    if (!maker.used.contains(&photo)) {
      unused.emplace_back(photo["path"]);
    }
  }
  scan.note(maker.incomplete, "listed trials are left out for lack of a photo");
  scan.note(maker.repeated, "trials are listed twice and count once");
  scan.note(unused, "photos are in no pair list and are left out");
  scan.lines = std::move(maker.trials);
}

}  // namespace morphflow
