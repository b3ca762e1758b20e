#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "engine/graph/node_spec.hpp"
#include "engine/graph/yaml_tree.hpp"

namespace morphflow {

// The most instances that one node may have, over all axes.
inline constexpr std::size_t max_sweep_points = 100'000;

// What feeds a port.
struct Reference {
  std::string port{};
  std::string node{};
  std::string output{};
  // Its label in a `cases` node.
  std::string label{};
  Location location{};

  // "split.train"
  [[nodiscard]] std::string text() const { return output.empty() ? node : node + "." + output; }
};

// A node's parameters at one point of its own `each`.
struct Variant {
  Coordinates coordinates{};
  // Every parameter, defaults included.
  std::map<std::string, Setting> settings{};
  std::map<std::string, Location> locations{};
};

struct GraphNode {
  std::string name{};
  Location location{};
  const NodeSpec* spec = nullptr;
  // In the order of the ports.
  std::vector<Reference> inputs{};
  std::vector<Variant> variants{};
  std::vector<Yaml> over{};
  bool is_cached = true;
  Kind kind{};
  // The axes that its instances can have.
  std::set<std::string> axes{};
  // It is what the graph is run for: nothing takes it as an input, and its `when` does not switch it off.
  bool is_target = true;

  // Where the node sets that parameter or port; else where it is named.
  [[nodiscard]] Location location_of(const std::string& key, const Variant& variant) const;
};

// A graph whose names, parameters and port kinds are right. Shapes and rows are checked by the planner.
struct Graph {
  std::filesystem::path path{};
  // Each after its inputs.
  std::vector<GraphNode> nodes{};
  std::map<std::string, Yaml> params{};
  // The values that the command line keeps of some axes.
  std::map<std::string, std::vector<Yaml>> narrowing{};
  // What the name of each subgraph stands for.
  std::map<std::string, std::string> subgraphs{};
  // False once nodes have been left out, and with them perhaps a sweep that the command line narrows.
  bool is_whole = true;

  // Throws GraphError, with every mistake that it can find.
  static Graph parse(Source source, const std::vector<std::string>& overrides = {});
  // Leaves out the nodes that a mistake touches, so that the planner can check the rest.
  static Graph parse_sound_part(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes);

  // Makes this node, output or subgraph the only target. Throws InputError if there is none of the name.
  const GraphNode& stop_at(const std::string& name);

  [[nodiscard]] bool keeps(const Coordinates& coordinates) const;
  // The params, and every node with its defaults filled in.
  [[nodiscard]] nlohmann::ordered_json resolved() const;
};

}  // namespace morphflow
