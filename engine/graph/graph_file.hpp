#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/graph/variables.hpp"

// The textual half of reading a graph: files, params, `$name` and subgraphs. It knows no node types.
namespace morphflow {

// One entry under `nodes:`, as it is written.
struct NodeText {
  // With the scope of its subgraph.
  std::string name{};
  Location location{};
  Yaml body{};
  std::shared_ptr<const Variables> variables{};
};

struct GraphText {
  static constexpr std::size_t max_nodes = 2000;
  static constexpr std::size_t max_subgraph_depth = 8;

  std::vector<NodeText> nodes;
  // For each subgraph, the reference that its name stands for; null if it has no `output`.
  YamlByName subgraphs;
  // The nodes and subgraphs that a mistake kept from being read.
  std::set<std::string> unread;
  // The main file's `params` as they are written, and with their final values.
  Yaml declared_params;
  YamlByName params;
  // The overrides that name no param, and so must narrow a sweep.
  YamlByName other_overrides;
};

// Throws GraphError if the file cannot be read.
Source read_source(const std::filesystem::path& path, const Location& named_at = {});

// Overrides are `name=value` words. Throws GraphError only if the main file is past reading.
GraphText read_graph_text(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes);

// Node and axis names hold only letters, digits, `_` and `-`. Throws GraphError.
void check_name(const Yaml& name);

}  // namespace morphflow
