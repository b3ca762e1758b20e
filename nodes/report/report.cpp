#include "nodes/report/report.hpp"

#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/data/files.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/embedded.hpp"
#include "nodes/report/audit_summary.hpp"
#include "nodes/report/comparisons.hpp"
#include "nodes/report/rate_tables.hpp"
#include "nodes/report/render.hpp"
#include "nodes/report/sections.hpp"
#include "nodes/report/worst_errors.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t max_table_rows = 5000;
constexpr std::size_t max_faces = 240;

// `file` has the rows that the page has no room for.
json json_of(const TextTable& table, const std::string& file) {
  const auto shown = table.rows | std::views::take(max_table_rows);
  return {{"header", table.header},
          {"rows", std::vector(shown.begin(), shown.end())},
          {"text_columns", table.header.size() - table.figure_columns},
          {"footnote", table.footnote},
          {"left_out", table.rows.size() - shown.size()},
          {"faces", json::array()},
          {"file", file}};
}

json errors_of(const Results& results) {
  const WorstErrors errors = worst_errors(results.experiments);
  json table = json_of(errors.table, "scores.csv");
  for (const RowPtr& row : errors.rows | std::views::take(results.shows_faces ? max_faces : 0)) {
    table["faces"].push_back(thumbnail_of(*row));
  }
  return table;
}

std::vector<Section> sections_of(const Results& results) {
  std::vector sections{matrix_section(results), count_section(results)};
  std::ranges::move(det_sections(results), std::back_inserter(sections));
  sections.push_back(score_section(results));
  sections.push_back(kld_section(results));
  sections.push_back(training_section(results));
  for (const Figure& figure : results.figures) {
    if (!std::ranges::contains(sections, figure.heading, &Section::title)) {
      std::string name = folded(figure.heading);
      std::ranges::replace(name, ' ', '-');
      sections.push_back({.name = name, .title = figure.heading, .caption = figure.caption});
    }
    std::ranges::find(sections, figure.heading, &Section::title)->add(figure, results);
  }
  std::erase_if(sections, [](const Section& section) { return section.figures.empty(); });
  return sections;
}

// Writes files into the results folder, and gives what the page shows of them.
class Publisher {
 public:
  explicit Publisher(fs::path folder) : folder_(std::move(folder)) {}

  fs::path place(const std::string& name) { return folder_ / files.emplace_back(name); }

  // As CSV, and as Markdown and LaTeX in the form that people read.
  json table(const std::string& name, const TextTable& whole, const TextTable& readable) {
    if (!whole.rows.empty()) {
      write_file(place(name + ".csv"), whole.csv());
      write_file(place(name + ".md"), readable.markdown());
      write_file(place(name + ".tex"), readable.latex());
    }
    return json_of(readable, name + ".csv");
  }

  json table(const std::string& name, const TextTable& whole) { return table(name, whole, whole); }

  json section(const Section& section) {
    json figures = json::array();
    for (const std::string& svg : section.figures) {
      figures.push_back({{"markup", svg}});
      write_file(place(fmt::format("{}-{}.svg", section.name, figures.size())), svg);
    }
    return {{"name", section.name},
            {"title", section.title},
            {"caption", section.caption},
            {"left_out", section.left_out},
            {"figures", figures}};
  }

  std::vector<fs::path> files;

 private:
  fs::path folder_;
};

}  // namespace

std::vector<fs::path> write_results(const Results& results, const fs::path& folder) {
  Publisher out(folder);
  write_file(out.place("failures.csv"), results.failures.csv());
  const std::vector<Experiment>& experiments = results.experiments;
  const std::vector<Section> sections = sections_of(results);
  if (experiments.empty() && sections.empty() && results.audit.empty()) {
    return out.files;
  }
  if (!experiments.empty()) {
    write_scores(out.place("scores.csv"), experiments);
  }
  json page{{"title", results.title},
            {"from_drawn_faces", results.from_drawn_faces},
            {"verdict", results.verdict},
            {"warnings", shortcut_warnings(results)},
            {"notes", results.notes},
            {"audit", out.table("audit", audit_table(results.audit))},
            {"metrics", out.table("metrics", metrics_table(experiments), summary_table(experiments))},
            {"comparisons", out.table("comparisons", comparisons_table(experiments))},
            {"choices", out.table("choices", choices_table(experiments))},
            {"sections", json::array()},
            {"errors", errors_of(results)},
            {"failures", json_of(results.failures, "failures.csv")},
            {"graph", out.section(graph_section(results))},
            {"provenance", std::vector(results.provenance.begin(), results.provenance.end())},
            {"style", {{"markup", embedded_file("report/templates/report.css")}}},
            {"script", {{"markup", embedded_file("report/templates/report.js")}}}};
  std::ranges::for_each(sections, [&](const Section& section) { page["sections"].push_back(out.section(section)); });
  write_file(out.place("report.html"), render("report.html", std::move(page)));
  return out.files;
}

}  // namespace morphflow
