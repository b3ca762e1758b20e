#include "nodes/tables/feature_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/hdf5_table.hpp"

namespace morphflow {
namespace {

// Reads the numbers of one file, which may have decimal points or decimal commas.
class NumberReader {
 public:
  std::optional<float> read(std::string text) {
    if (text.empty() || text == "NA") {
      return NAN;
    }
    if (const std::size_t comma = text.find(','); comma != std::string::npos) {
      const bool could_be_thousands = text.size() - comma == 4 && comma <= 4 && text.find_first_of("123456789") < comma;
      (could_be_thousands ? doubtful_comma_ : decimal_comma_) = text;
      text[comma] = '.';
    } else if (text.find('.') != std::string::npos) {
      decimal_point_ = true;
    }
    double number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
    return error == std::errc() && stop == end ? std::optional(static_cast<float>(number)) : std::nullopt;
  }

  void check_marks(const std::filesystem::path& path) const {
    const std::string& example = doubtful_comma_.empty() ? decimal_comma_ : doubtful_comma_;
    if (!example.empty() && (decimal_point_ || decimal_comma_.empty())) {
      throw InputError("{}: the comma in '{}' may mark decimals or thousands; write numbers as 1234.5", path.string(),
                       example);
    }
  }

 private:
  bool decimal_point_ = false;
  std::string decimal_comma_;
  std::string doubtful_comma_;
};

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
        values.push_back(*number);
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
