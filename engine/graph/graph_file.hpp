#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/graph/yaml_tree.hpp"

// The textual half of reading a graph: files, params, `$name` and subgraphs. It knows no node types.
namespace morphflow {

// What `$name` can stand for in one file.
class Variables {
 public:
  void set(const std::string& name, Yaml value) { values_[name] = std::move(value); }
  [[nodiscard]] bool contains(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] const std::map<std::string, Yaml>& values() const { return values_; }
  [[nodiscard]] std::vector<std::string> names() const;

  // Replaces every `$name`, looking first in `local`, and `$$` by `$`. Throws GraphError for an unknown name.
  [[nodiscard]] Yaml substitute(const Yaml& yaml, const std::map<std::string, Yaml>& local = {}) const;

 private:
  [[nodiscard]] Yaml substitute_scalar(const Yaml& yaml, const std::map<std::string, Yaml>& local) const;

  std::map<std::string, Yaml> values_;
};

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
  std::map<std::string, Yaml> subgraphs;
  // The main file's params with their final values.
  std::map<std::string, Yaml> params;
  // The overrides that name no param, and so must narrow a sweep.
  std::map<std::string, Yaml> other_overrides;
};

// Throws GraphError if the file cannot be read.
Source read_source(const std::filesystem::path& path, const Location& named_at = {});

// Overrides are `name=value` words. A value with commas is a list, and one in brackets or braces is YAML.
GraphText read_graph_text(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes);

// Node and axis names hold only letters, digits, `_` and `-`. Throws GraphError.
void check_name(const Yaml& name);

}  // namespace morphflow
