#include "nodes/corpus/manifest.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "engine/data/errors.hpp"
#include "nodes/assets/assets.hpp"
#include "nodes/corpus/labels.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/csv.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_lines = 5'000'000;
constexpr std::size_t max_columns = 1000;

// Rows take twenty times the memory of their text, so the text is looked at first.
void check_size(const CsvReader& csv, const fs::path& path) {
  const auto count = [&](char end) { return static_cast<std::size_t>(std::ranges::count(csv.text(), end)); };
  if (csv.text().size() > max_lines && std::max(count('\n'), count('\r')) > max_lines + 1) {
    throw InputError("{} is longer than the limit of {} million rows", path.string(), max_lines / 1'000'000);
  }
  if (csv.header().size() - std::ranges::count(csv.header(), "") > max_columns) {
    throw InputError("{} has more than {} columns; for a table of features, use `feature_table`", path.string(),
                     max_columns);
  }
}

void attach_files(Row& row, const fs::path& folder) {
  for (const char* attribute : {"path", "live", "landmarks"}) {
    std::string path = row[attribute];
    if (!path.empty()) {
      std::ranges::replace(path, '\\', '/');
      row.files.push_back({.attribute = attribute, .path = folder / path});
    }
  }
}

std::string last_parts(const fs::path& manifest, std::ptrdiff_t count) {
  const fs::path whole = fs::absolute(manifest).lexically_normal().relative_path().replace_extension();
  fs::path name;
  const std::ptrdiff_t parts = std::distance(whole.begin(), whole.end());
  std::for_each(std::next(whole.begin(), std::max<std::ptrdiff_t>(parts - count, 0)), whole.end(),
                [&](const fs::path& part) { name /= part; });
  return name;
}

}  // namespace

std::vector<Row> read_manifest(const fs::path& path, const std::string& dataset, const std::string& morph_label) {
  CsvReader csv(
      path, [](const Fields& fields) { return std::ranges::contains(fields, "path", column_name); }, "a `path` column");
  check_size(csv, path);
  Fields columns;
  std::ranges::transform(csv.header(), std::back_inserter(columns), column_name);
  check_distinct(columns, csv.place());
  std::vector<Row> rows;
  LabelReader labels(morph_label);
  const fs::path folder = path.parent_path();
  // Each row starts as a copy of this, and so takes no more memory than it needs.
  Attributes blank;
  std::ranges::for_each(columns | std::views::filter(std::not_fn(&std::string::empty)),
                        [&](const std::string& column) { blank.set(column, ""); });
  blank.set("dataset", "");
  for (Fields fields; csv.next(fields);) {
    Attributes attributes = blank;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!columns[i].empty()) {
        attributes.set(columns[i], std::move(fields[i]));
      }
    }
    try {
      if (!morph_label.empty() && !attributes["label"].empty()) {
        attributes.set("label", labels.is_morph(attributes["label"]) ? "morph" : "bonafide");
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}", csv.place(), error.what());
    }
    Row& row = rows.emplace_back(make_trial(std::move(attributes), csv.place()));
    if (row["path"].empty()) {
      throw InputError("{}: this row has no path", csv.place());
    }
    if (row["dataset"].empty()) {
      row.attributes.set("dataset", dataset);
    }
    attach_files(row, folder);
  }
  if (rows.empty()) {
    throw InputError("{} lists no photos", path.string());
  }
  return rows;
}

std::vector<std::string> dataset_names(const std::vector<fs::path>& manifests) {
  std::vector<std::string> names;
  for (const fs::path& manifest : manifests) {
    const auto is_shared = [&](std::ptrdiff_t count) {
      return std::ranges::any_of(manifests, [&](const fs::path& other) {
        return &other != &manifest && last_parts(other, count) == last_parts(manifest, count);
      });
    };
    std::ptrdiff_t count = 1;
    for (; is_shared(count); ++count) {
      if (last_parts(manifest, count) == last_parts(manifest, count + 1)) {
        throw InputError("the manifest {} is given twice", manifest.string());
      }
    }
    names.push_back(last_parts(manifest, count));
  }
  return names;
}

std::vector<Row> read_fetched_set(const std::string& name) {
  struct Photo {
    std::string role;
    std::string stem;
  };
  static const std::map<std::string, std::vector<Photo>> photos{
      {"london",
       {{.role = "document", .stem = "neutral_front/{}_03"}, {.role = "live", .stem = "smiling_front/{}_08"}}},
      {"canada", {{.role = "document", .stem = "{}"}}}};
  CsvReader people(
      asset_file(name, name + "_info.csv"), [](const Fields& fields) { return fields.front() == "face_id"; },
      "face_id");
  std::vector<Row> rows;
  for (Fields person; people.next(person);) {
    person.resize(4);
    for (const auto& [role, pattern] : photos.at(name)) {
      const std::string stem = fmt::format(fmt::runtime(pattern), person[0]);
      Row& row = rows.emplace_back(make_trial({{"path", stem + ".jpg"},
                                               {"label", "bonafide"},
                                               {"subject", person[0]},
                                               {"role", role},
                                               {"dataset", name},
                                               {"population", name},
                                               {"landmarks", role == "live" ? "" : stem + ".tem"},
                                               {"age", person[1] == "NA" ? "" : person[1]},
                                               {"gender", person[2]},
                                               {"ethnicity", person[3]}},
                                              people.place()));
      attach_files(row, assets_folder() / name);
      std::ranges::for_each(row.files, [&](const RowFile& file) { asset_file(name, row[file.attribute]); });
    }
  }
  return rows;
}

}  // namespace morphflow
