#include "nodes/tables/hdf5_table.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
// GCC takes one base of HighFive::Attribute, which is built first, to be unset when the next one reads it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <highfive/highfive.hpp>
#pragma GCC diagnostic pop

#include "engine/cache/pack.hpp"
#include "engine/data/value.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16U;
constexpr std::size_t max_table_bytes = std::size_t{64} << 30U;

HighFive::DataType type_of(Element element) {
  switch (element) {
    case Element::uint8:
      return HighFive::create_datatype<std::uint8_t>();
    case Element::int32:
      return HighFive::create_datatype<std::int32_t>();
    case Element::float32:
      return HighFive::create_datatype<float>();
    default:
      return HighFive::create_datatype<double>();
  }
}

struct Unbuffered {
  static void apply(hid_t list) {
    // Some cluster file systems refuse locks, and nobody else knows of the file while it is written.
    H5Pset_file_locking(list, false, true);
    // HDF5 crashes later on if a write fails while it closes a dataset, so none is put off until then.
    H5Pset_sieve_buf_size(list, 0);
    H5Pset_cache(list, 0, 0, 0, 0);
  }
};

HighFive::File open_file(const std::filesystem::path& path, HighFive::File::AccessMode mode) {
  HighFive::FileAccessProps access;
  access.add(Unbuffered());
  return HighFive::File(path, mode, access);
}

HighFive::File create_file(const std::filesystem::path& path) {
  HighFive::File file = open_file(path, HighFive::File::Truncate);
  file.createAttribute("format_version", export_format_version);
  return file;
}

HighFive::DataSet create_data(HighFive::File& file, const Layout& layout) {
  const auto with_rows = [&](std::size_t rows) {
    Shape shape = layout.shape;
    shape.insert(shape.begin(), rows);
    return shape;
  };
  const Shape chunk = with_rows(1 + chunk_bytes / (element_count(layout.shape) * size_of(layout.element)));
  HighFive::DataSetCreateProps properties;
  properties.add(HighFive::Chunking(std::vector<hsize_t>(chunk.begin(), chunk.end())));
  const HighFive::DataSpace space(with_rows(0), with_rows(HighFive::DataSpace::UNLIMITED));
  return file.createDataSet("data", space, type_of(layout.element), properties);
}

// An attribute keeps its name unless HDF5 or the format has a use for that.
std::string dataset_name(const std::string& attribute) {
  const bool is_taken = attribute == "data" || attribute == "names" || attribute == ".";
  return is_taken ? "manifest_" + attribute : boost::replace_all_copy(attribute, "/", "_");
}

void read_table(const HighFive::File& file, StoredTable& table) {
  if (file.hasAttribute("format_version") && file.getAttribute("format_version").read<int>() > export_format_version) {
    throw std::runtime_error("it was written by a later version of morphflow");
  }
  const HighFive::DataSet data = file.getDataSet("data");
  const Shape shape = data.getDimensions();
  if (shape.size() != 2 || element_count(shape) == 0) {
    throw std::runtime_error("its `data` is not a table of rows x features");
  }
  if (shape[0] > max_table_bytes / sizeof(float) / shape[1]) {
    throw RunError("its `data` is larger than the limit of {} GiB", max_table_bytes >> 30U);
  }
  table.data = Tensor::of<float>(shape);
  data.read_raw(table.data.values<float>().data());
  for (const std::string& name : file.listObjectNames()) {
    if (name == "data" || file.getObjectType(name) != HighFive::ObjectType::Dataset) {
      continue;
    }
    const HighFive::DataSet dataset = file.getDataSet(name);
    const std::size_t length = shape[name == "names" ? 1 : 0];
    if (dataset.getDataType().getClass() != HighFive::DataTypeClass::String ||
        dataset.getDimensions() != Shape{length}) {
      throw RunError("its `{}` is not a list of {} strings", name, length);
    }
    dataset.read(name == "names" ? table.names : table.attributes[name]);
  }
}

Tensor read_array(const HighFive::DataSet& dataset, std::size_t& bytes_left) {
  for (const Element element : {Element::uint8, Element::int32, Element::float32, Element::float64}) {
    if (dataset.getDataType() == type_of(element) && dataset.getElementCount() <= bytes_left / size_of(element)) {
      Tensor array(element, dataset.getDimensions());
      dataset.read_raw(array.bytes().data(), type_of(element));
      bytes_left -= array.bytes().size();
      return array;
    }
  }
  throw RunError("its {} is of an unknown type, or larger than the file", dataset.getPath());
}

}  // namespace

struct ColumnFile::Open {
  HighFive::File file;
  HighFive::DataSet data;
};

ColumnFile::ColumnFile(const std::filesystem::path& path, const Layout& layout) {
  const auto lock = lock_hdf5();
  HighFive::File file = create_file(path);
  if (layout.entries) {
    file.createDataSet("names", layout.names());
  }
  open_ = std::make_unique<Open>(file, create_data(file, layout));
}

ColumnFile::~ColumnFile() {
  const auto lock = lock_hdf5();
  open_.reset();
}

void ColumnFile::append(const Table& table) {
  if (table.rows.empty()) {
    return;
  }
  const auto lock = lock_hdf5();
  Shape start(table.data.shape().size());
  Shape grown = table.data.shape();
  start[0] = rows_.size();
  grown[0] += rows_.size();
  open_->data.resize(grown);
  open_->data.select(start, table.data.shape()).write_raw(table.data.bytes().data(), type_of(table.data.element()));
  rows_.append_range(table.rows);
}

void ColumnFile::finish() {
  const auto lock = lock_hdf5();
  for (const std::string& attribute : attribute_names(rows_)) {
    std::vector<std::string> values;
    std::ranges::transform(rows_, std::back_inserter(values), [&](const RowPtr& row) { return (*row)[attribute]; });
    open_->file.createDataSet(dataset_name(attribute), values);
  }
  open_->file.flush();
  open_.reset();
}

void write_value_file(const std::filesystem::path& path, const Value& value) try {
  const auto lock = lock_hdf5();
  HighFive::File file = create_file(path);
  file.createAttribute("type", value.type);
  file.createAttribute("version", value.version);
  file.createDataSet("details", value.details.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  for (const auto& [name, array] : value.arrays) {
    const HighFive::DataType type = type_of(array.element());
    file.createDataSet(name, HighFive::DataSpace(array.shape()), type).write_raw(array.bytes().data(), type);
  }
  file.flush();
} catch (const HighFive::Exception& error) {
  throw RunError("cannot write {}: {}", path.string(), error.what());
}

Value read_value_file(const std::filesystem::path& path) {
  const auto lock = lock_hdf5();
  const HighFive::File file = open_file(path, HighFive::File::ReadOnly);
  Value value{.type = file.getAttribute("type").read<std::string>(),
              .version = file.getAttribute("version").read<int>(),
              .details = nlohmann::json::parse(file.getDataSet("details").read<std::string>())};
  std::size_t bytes_left = std::filesystem::file_size(path);
  for (const std::string& name : file.listObjectNames()) {
    if (name != "details") {
      value.arrays[name] = read_array(file.getDataSet(name), bytes_left);
    }
  }
  return value;
}

StoredTable read_column_file(const std::filesystem::path& path) {
  const auto lock = lock_hdf5();
  try {
    StoredTable table;
    read_table(open_file(path, HighFive::File::ReadOnly), table);
    return table;
  } catch (const std::exception& error) {
    throw InputError("cannot read the table {}: {}", path.string(), error.what());
  }
}

std::vector<Tensor> read_rows(const std::filesystem::path& path, std::size_t count, const Layout& layout) {
  const auto lock = lock_hdf5();
  try {
    const HighFive::File file = open_file(path, HighFive::File::ReadOnly);
    if (!file.exist("data")) {
      throw RunError("the answer must hold a dataset `data`, and holds: {}", fmt::join(file.listObjectNames(), ", "));
    }
    const HighFive::DataSet data = file.getDataSet("data");
    Shape wanted = layout.shape;
    wanted.insert(wanted.begin(), count);
    // Sides of 1 may be left out.
    const auto sides = [](Shape shape) {
      std::erase(shape, 1);
      return shape;
    };
    if (sides(data.getDimensions()) != sides(wanted)) {
      throw RunError("the answer's `data` is {}, where {} is needed; `gives` and `shape` say what a row is",
                     fmt::join(data.getDimensions(), " x "), fmt::join(wanted, " x "));
    }
    Tensor all(layout.element, wanted);
    data.read_raw(all.bytes().data(), type_of(layout.element));
    std::vector<Tensor> rows;
    for (const auto bytes : all.bytes() | std::views::chunk(all.bytes().size() / count)) {
      std::ranges::copy(bytes, rows.emplace_back(layout.element, layout.shape).bytes().begin());
    }
    return rows;
  } catch (const HighFive::Exception& error) {
    throw RunError("the answer is not an HDF5 file of numbers: {}", error.what());
  }
}

}  // namespace morphflow
