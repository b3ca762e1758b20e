#include <algorithm>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "nodes/corpus/trial.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

// The manifest's own columns come first. One that is empty on every line is left out.
TextTable manifest_of(const std::vector<Attributes>& lines) {
  TextTable table{.header = {"path", "label", "subject", "subject2", "role", "live", "live_subject", "attempt", "tool",
                             "dataset", "population"}};
  std::set<std::string> filled;
  for (const Attributes& line : lines) {
    for (const auto& [column, value] : line) {
      if (!value.empty() && filled.insert(column).second && !std::ranges::contains(table.header, column)) {
        table.header.push_back(column);
      }
    }
  }
  std::erase_if(table.header, [&](const std::string& column) { return !filled.contains(column); });
  for (const Attributes& line : lines) {
    Fields& fields = table.rows.emplace_back();
    for (const std::string& column : table.header) {
      fields.push_back(column == "role" && line[column].empty() ? "document" : line[column]);
    }
  }
  return table;
}

struct Census {
  std::size_t documents = 0;
  std::size_t live = 0;
  std::size_t nameless = 0;
  std::set<std::string> people{};
  std::set<std::string> populations{};
  // Of morphs.
  std::map<std::string, std::size_t> by_tool{};
  std::map<std::string, std::size_t> by_attempt{};

  void count(const Attributes& line) {
    const bool is_morph = line["label"] == "morph";
    if (is_morph) {
      ++by_tool[line["tool"]];
      ++by_attempt[line["attempt"]];
    } else {
      ++(line["role"] == "live" ? live : documents);
    }
    nameless += line["subject"].empty() || (is_morph && line["subject2"].empty()) ? 1 : 0;
    people.insert({line["subject"], line["subject2"]});
    populations.insert(line["population"]);
  }
};

// " (12 opencv, 7 stylegan)"
std::string in_brackets(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : counts) {
    if (!name.empty()) {
      parts.push_back(fmt::format("{} {}", count, name));
    }
  }
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

void sum_up(const std::string& dataset, Census census) {
  std::size_t morphs = 0;
  std::ranges::for_each(census.by_tool, [&](const auto& tool) { morphs += tool.second; });
  census.people.erase("");
  census.populations.erase("");
  say(fmt::format(
      "{}: {} bona fide{}, {} morphs{}{}; {} people{}.", dataset, census.documents,
      census.live > 0 ? fmt::format(", {} live", census.live) : "", morphs, in_brackets(census.by_tool),
      in_brackets(census.by_attempt), census.people.size(),
      census.populations.empty() ? "" : fmt::format(" of the population {}", fmt::join(census.populations, ", "))));
  if (census.nameless > 0) {
    say(fmt::format("  {} rows do not name all their people, so a split cannot be shown to be disjoint. See --pattern.",
                    census.nameless));
  }
  if (morphs > 0 && census.documents == 0) {
    say("  It has no bona fide documents, and cannot be evaluated. Scan it together with a bona fide folder.");
  }
}

}  // namespace

void scan_command(const ScanOptions& options) {
  const Scan found = scan(options);
  fmt::print("{}", manifest_of(found.lines).csv());
  flush_output();
  std::map<std::string, Census> datasets;
  std::ranges::for_each(found.lines, [&](const Attributes& line) { datasets[line["dataset"]].count(line); });
  for (const auto& [name, census] : datasets) {
    sum_up(name, census);
  }
  std::ranges::for_each(found.notes, say);
}

}  // namespace morphflow
