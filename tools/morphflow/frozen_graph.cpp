#include "tools/morphflow/frozen_graph.hpp"

#include <nlohmann/json.hpp>

#include "engine/data/files.hpp"
#include "engine/graph/graph.hpp"
#include "tools/morphflow/graph_files.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

using TextsByPath = std::map<std::string, std::string>;

constexpr int frozen_format_version = 1;
constexpr std::size_t max_frozen_bytes = std::size_t{1} << 30U;

}  // namespace

std::string freeze_graph(const fs::path& name, const std::vector<std::string>& overrides) {
  Source source = find_graph(name);
  source.texts = std::make_shared<TextsByPath>(TextsByPath{{source.path, source.text}});
  Graph::parse(source, overrides);
  return nlohmann::json{{"format_version", frozen_format_version},
                        {"graph", source.path},
                        {"library", source.library},
                        {"files", *source.texts}}
      .dump(1);
}

Source thaw_graph(const fs::path& file) {
  const auto frozen = nlohmann::json::parse(read_text(file, max_frozen_bytes));
  if (frozen.at("format_version") != frozen_format_version) {
    throw InputError("{} was written by another version of morphflow; submit again", file.string());
  }
  const auto texts = std::make_shared<TextsByPath>(frozen.at("files").get<TextsByPath>());
  const auto path = frozen.at("graph").get<std::string>();
  return {.path = path, .text = texts->at(path), .library = frozen.at("library").get<std::string>(), .texts = texts};
}

}  // namespace morphflow
