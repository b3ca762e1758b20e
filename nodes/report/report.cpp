#include "nodes/report/report.hpp"

#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/data/files.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/report/render.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_table_rows = 2000;

nlohmann::json json_of(const TextTable& table, const std::string& file) {
  const auto shown = table.rows | std::views::take(max_table_rows);
  return {{"header", table.header},
          {"rows", std::vector(shown.begin(), shown.end())},
          {"text_columns", table.header.size() - table.figure_columns},
          {"left_out", table.rows.size() - shown.size()},
          {"file", file}};
}

std::vector<Section> sections_of(const Results& results) {
  std::vector sections{matrix_section(results), count_section(results)};
  std::ranges::move(det_sections(results), std::back_inserter(sections));
  sections.push_back(kld_section(results));
  sections.push_back(training_section(results));
  for (const Figure& figure : results.figures) {
    if (std::ranges::count(sections, figure.heading, &Section::title) == 0) {
      std::string name = folded(figure.heading);
      std::ranges::replace(name, ' ', '-');
      sections.push_back({.name = name, .title = figure.heading, .caption = figure.caption});
    }
    std::ranges::find(sections, figure.heading, &Section::title)->add(figure, results);
  }
  return sections;
}

}  // namespace

std::vector<std::filesystem::path> write_results(const Results& results, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  const auto place = [&](const std::string& name) { return folder / files.emplace_back(name); };
  write_file(place("failures.csv"), results.failures.csv());
  if (!results.experiments.empty()) {
    write_scores(place("scores.csv"), results.experiments);
    write_file(place("metrics.csv"), metrics_table(results.experiments).csv());
  }
  const TextTable choices = choices_table(results.experiments);
  if (!choices.rows.empty()) {
    write_file(place("choices.csv"), choices.csv());
  }
  auto sections = nlohmann::json::array();
  for (Section section : sections_of(results)) {
    auto figures = nlohmann::json::array();
    for (const std::string& svg : section.figures) {
      figures.push_back({{"markup", svg}});
      write_file(place(fmt::format("{}-{}.svg", section.name, figures.size())), svg);
    }
    section.caption += section.left_out > 0 ? fmt::format(" {} more figures are left out.", section.left_out) : "";
    if (!figures.empty()) {
      sections.push_back({{"title", section.title}, {"caption", section.caption}, {"figures", figures}});
    }
  }
  if (!sections.empty() || !results.experiments.empty()) {
    write_file(
        place("report.html"),
        render("report.html", {{"title", results.title},
                               {"from_drawn_faces", results.from_drawn_faces},
                               {"verdict", results.verdict},
                               {"notes", results.notes},
                               {"metrics", json_of(summary_table(results.experiments), "metrics.csv")},
                               {"choices", json_of(choices, "choices.csv")},
                               {"sections", sections},
                               {"failures", json_of(results.failures, "failures.csv")},
                               {"provenance", std::vector(results.provenance.begin(), results.provenance.end())}}));
  }
  return files;
}

}  // namespace morphflow
