#include "nodes/tables/feature_file.hpp"

#include <algorithm>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/hdf5_table.hpp"
#include "nodes/tables/numbers.hpp"

namespace morphflow {
namespace {

FeatureFile read_csv(const std::filesystem::path& path) {
  const auto is_header = [](const Fields& fields) {
    return fields.size() > 1 &&
           std::ranges::any_of(fields, [](const auto& name) { return is_standard_column(column_name(name)); });
  };
  CsvReader csv(path, is_header, "a `label` or `path` column beside the features");
  FeatureFile file;
  Fields columns;
  for (const std::string& name : csv.header()) {
    columns.push_back(column_name(name));
    if (!name.empty() && !is_standard_column(columns.back())) {
      file.names.push_back(name);
      columns.back().clear();
    }
  }
  check_distinct(columns, csv.place());
  check_distinct(file.names, csv.place());
  NumberReader numbers;
  std::vector<float> values;
  for (Fields fields; csv.next(fields);) {
    Attributes attributes;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (!columns[i].empty()) {
        attributes.set(columns[i], fields[i]);
      } else if (!csv.header()[i].empty()) {
        const auto number = numbers.read(fields[i]);
        if (!number) {
          throw InputError("{}: '{}' under '{}' is not a number", csv.place(), fields[i], csv.header()[i]);
        }
        values.push_back(static_cast<float>(*number));
      }
    }
    file.rows.push_back(make_trial(std::move(attributes), csv.place()));
  }
  numbers.check_marks(path);
  file.data = Tensor::of<float>({file.rows.size(), file.names.size()});
  std::ranges::copy(values, file.data.values<float>().begin());
  return file;
}

FeatureFile read_hdf5(const std::filesystem::path& path) {
  StoredTable table = read_column_file(path);
  FeatureFile file{.names = std::move(table.names), .data = table.data};
  for (std::size_t i = file.names.size(); i < file.data.shape()[1]; ++i) {
    file.names.push_back(std::to_string(i));
  }
  for (std::size_t i = 0; i < file.data.shape()[0]; ++i) {
    Attributes attributes;
    for (const auto& [name, values] : table.attributes) {
      attributes.set(column_name(name), values[i]);
    }
    file.rows.push_back(make_trial(std::move(attributes), fmt::format("{}, row {}", path.string(), i + 1)));
  }
  return file;
}

}  // namespace

FeatureFile read_feature_file(const std::filesystem::path& path) {
  FeatureFile file = path.extension() == ".h5" || path.extension() == ".hdf5" ? read_hdf5(path) : read_csv(path);
  if (file.data.size() == 0) {
    throw InputError("{} has no {}", path.string(), file.rows.empty() ? "rows" : "feature columns");
  }
  return file;
}

}  // namespace morphflow
