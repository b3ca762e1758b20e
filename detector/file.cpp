#include "detector/file.hpp"

#include "engine/data/files.hpp"
#include "engine/data/value.hpp"
#include "nodes/assets/assets.hpp"
#include "nodes/tables/hdf5_table.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// HDF5 can crash on a damaged file, so a checksum of all of it stands in front, in the block that HDF5 leaves to users.
constexpr std::size_t header_bytes = 512;
constexpr std::string_view signature = "morphflow detector\n";
constexpr std::string_view model_prefix = "model:";

std::string header_for(std::string_view body) {
  std::string header = fmt::format("{}sha256 {}\n", signature, sha256_of(body));
  header.resize(header_bytes);
  return header;
}

void expect_whole(std::string_view bytes) {
  if (!bytes.starts_with(signature)) {
    throw InputError("it is damaged, or is not one that a `save` node wrote");
  }
  if (bytes.size() < header_bytes || !bytes.starts_with(header_for(bytes.substr(header_bytes)))) {
    throw InputError("it is damaged: it has been cut short or changed since it was saved");
  }
}

Json json_of(const Layout& layout) {
  return {{"element", layout.element},
          {"shape", layout.shape},
          {"names", layout.entries ? Json(layout.names()) : Json()},
          {"marks", layout.marks}};
}

Layout layout_from(const Json& json) {
  const Layout layout{.element = json.at("element"), .shape = json.at("shape"), .marks = json.at("marks")};
  std::vector<Entry> entries;
  std::ranges::for_each(json.at("names"), [&](const Json& name) { entries.push_back({name}); });
  return json.at("names").is_null() ? layout : layout.with_entries(std::move(entries));
}

// Of every type that maps in the slice.
Json versions_of(const Json& nodes) {
  Json versions = Json::object();
  for (const Json& node : nodes) {
    if (const auto type = node_types().find(node.at("type").get<std::string>()); type != node_types().end()) {
      versions[type->first] = type->second.version;
    }
  }
  return versions;
}

FittedValue fitted_from(const Value& stored, const std::string& name) {
  const Json& json = stored.details.at("values").at(name);
  Value value{.type = json.at("type"), .version = json.at("version"), .details = json.at("details")};
  for (const auto& [key, array] : stored.arrays) {
    if (key.starts_with(name + ":")) {
      value.arrays[key.substr(name.size() + 1)] = array;
    }
  }
  return {.value = std::make_shared<const Value>(std::move(value)),
          .layout = layout_from(json.at("layout")),
          .footprint = Footprint::from_json(json.at("trained_on"))};
}

DetectorFile detector_from(const Value& stored) {
  const Json& details = stored.details;
  if (stored.version > DetectorFile::format_version) {
    throw InputError("it was saved by a later version of morphflow");
  }
  if (const Json own = versions_of(details.at("nodes")); own != details.at("versions")) {
    for (const auto& [type, saved] : details.at("versions").items()) {
      if (const Json here = own.value(type, Json(0)); here != saved) {
        throw InputError("its `{}` node is from {} version of morphflow", type,
                         here < saved ? "a later" : "an earlier");
      }
    }
    throw InputError("it does not give the version of each of its nodes");
  }
  DetectorFile file{.slice = {.nodes = details.at("nodes").dump(), .fitted = {}},
                    .least_eye_distance = details.at("least_eye_distance"),
                    .provenance = details.at("provenance")};
  for (const auto& item : details.at("values").items()) {
    file.slice.fitted[item.key()] = fitted_from(stored, item.key());
  }
  for (const auto& [key, array] : stored.arrays) {
    if (key.starts_with(model_prefix)) {
      file.models.emplace_back(array.bytes());
    }
  }
  return file;
}

}  // namespace

DetectorFile DetectorFile::read(const fs::path& path) {
  const auto refusal = [&](std::string_view reason) {
    return InputError("cannot use the detector {}: {}", path.string(), reason);
  };
  try {
    expect_whole(read_file(path, max_model_bytes));
    return detector_from(read_value_file(path));
  } catch (const std::system_error& error) {
    throw refusal(error.code().message());
  } catch (const std::exception& error) {
    throw refusal(error.what());
  }
}

void DetectorFile::write(const fs::path& path) const {
  const Json nodes = Json::parse(slice.nodes);
  Value stored{.type = "detector",
               .version = format_version,
               .details = {{"nodes", nodes},
                           {"versions", versions_of(nodes)},
                           {"values", Json::object()},
                           {"least_eye_distance", least_eye_distance},
                           {"provenance", provenance}}};
  for (const auto& [name, fitted] : slice.fitted) {
    stored.details["values"][name] = {{"type", fitted.value->type},
                                      {"version", fitted.value->version},
                                      {"details", fitted.value->details},
                                      {"layout", json_of(fitted.layout)},
                                      {"trained_on", fitted.footprint.to_json()}};
    for (const auto& [key, array] : fitted.value->arrays) {
      stored.arrays[fmt::format("{}:{}", name, key)] = array;
    }
  }
  for (const auto [number, model] : std::views::enumerate(models)) {
    Tensor& array = stored.arrays[fmt::format("{}{}", model_prefix, number)] = Tensor(Element::uint8, {model.size()});
    std::ranges::copy(model, array.bytes().begin());
  }
  write_value_file(path, stored);
  const std::string body = read_file(path, max_model_bytes);
  write_file(path, header_for(body) + body);
}

}  // namespace morphflow
