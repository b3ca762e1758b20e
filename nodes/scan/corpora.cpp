#include "nodes/scan/corpora.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// It has morphs of London's smiling photos too, so those are documents in it.
constexpr std::string_view all_are_documents = "SYN-MAD22";

struct Corpus {
  std::string population{};
  std::set<fs::path> folders{};

  // How many folders down its nearest morphs lie together with this one.
  [[nodiscard]] std::ptrdiff_t nearness(const fs::path& folder) const {
    // The folders are sorted part by part, so the nearest is on one side or the other of where this one would be.
    const auto after = folders.lower_bound(folder);
    std::ptrdiff_t most = 0;
    for (const fs::path& own : std::ranges::subrange(std::ranges::prev(after, 1, folders.begin()),
                                                     std::ranges::next(after, 1, folders.end()))) {
      most = std::max(most, std::distance(own.begin(), std::ranges::mismatch(own, folder).in1));
    }
    return most;
  }
};

// The bona fide lines of one folder and population, and the corpora that they join.
struct Shelf {
  std::vector<Attributes> lines{};
  std::set<std::string> corpora{};
};

// By folder and population.
using Shelves = std::map<std::pair<fs::path, std::string>, Shelf>;

// Those of the same population come first, then those that lie near.
std::pair<bool, std::ptrdiff_t> fit_of(const Corpus& corpus, const Shelves::key_type& place) {
  return {corpus.population == place.second, corpus.nearness(place.first)};
}

void join_nearest(const std::map<std::string, Corpus>& corpora, Shelves& shelves) {
  std::set<std::string> served;
  for (auto& [place, shelf] : shelves) {
    std::pair<bool, std::ptrdiff_t> best{};
    std::ranges::for_each(corpora, [&](const auto& corpus) { best = std::max(best, fit_of(corpus.second, place)); });
    for (const auto& [name, corpus] : corpora) {
      if (fit_of(corpus, place) == best) {
        shelf.corpora.insert(name);
        served.insert(name);
      }
    }
  }
  for (const auto& [name, corpus] : corpora) {
    const auto fit = [&](const auto& shelf) { return fit_of(corpus, shelf.first); };
    if (served.contains(name) || shelves.empty()) {
      continue;
    }
    // It takes all that its lender has, since documents and live photos may lie apart.
    const auto nearest = std::ranges::max_element(shelves, {}, fit);
    const std::string lender = *nearest->second.corpora.begin();
    for (auto& [place, shelf] : shelves) {
      if (fit(*nearest).first && shelf.corpora.contains(lender)) {
        shelf.corpora.insert(name);
      }
    }
  }
}

}  // namespace

void gather_corpora(std::vector<Attributes>& lines, const std::string& fallback) {
  std::map<std::string, Corpus> corpora;
  Shelves shelves;
  for (Attributes& line : std::exchange(lines, {})) {
    const fs::path folder = fs::path(line["path"]).parent_path();
    if (line["label"] == "bonafide" && line["dataset"].empty()) {
      shelves[{folder, line["population"]}].lines.push_back(std::move(line));
      continue;
    }
    line.set("dataset", line["dataset"].empty() ? fallback : line["dataset"]);
    Corpus& corpus = corpora[line["dataset"]];
    corpus.population = line["population"];
    corpus.folders.insert(folder);
    lines.push_back(std::move(line));
  }
  join_nearest(corpora, shelves);
  std::vector<Attributes> bona_fide;
  for (const auto& [place, shelf] : shelves) {
    for (const std::string& name : shelf.corpora.empty() ? std::set{fallback} : shelf.corpora) {
      for (Attributes line : shelf.lines) {
        line.set("dataset", name);
        if (name == all_are_documents) {
          line.erase("role");
        }
        bona_fide.push_back(std::move(line));
      }
    }
  }
  lines.insert(lines.begin(), bona_fide.begin(), bona_fide.end());
}

}  // namespace morphflow
