#include "engine/graph/graph.hpp"

#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>

#include "engine/graph/linker.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

void narrow(Graph& graph, const std::set<std::string>& axes, const std::string& name, const Yaml& values) {
  if (!axes.contains(name)) {
    Texts known(axes.begin(), axes.end());
    known.append_range(std::views::keys(graph.params));
    throw GraphError({.source = values.location.source, .length = name.size()},
                     fmt::format("{} has no param or sweep '{}'", graph.path.string(), name), suggest(name, known));
  }
  graph.narrowing[name] = values.scalars("a sweep's values");
  if (graph.narrowing[name].empty()) {
    throw GraphError(values.location, fmt::format("the sweep '{}' needs at least one value", name));
  }
}

nlohmann::ordered_json json_of(const Yaml& yaml) {
  if (yaml.form == Yaml::Form::scalar) {
    return yaml.text;
  }
  auto json = yaml.form == Yaml::Form::map ? nlohmann::ordered_json::object() : nlohmann::ordered_json::array();
  for (std::size_t i = 0; i < yaml.items.size(); ++i) {
    (yaml.form == Yaml::Form::map ? json[yaml.keys[i].text] : json[i]) = json_of(yaml.items[i]);
  }
  return json;
}

// A parameter that differs between the node's variants is listed for each of them.
nlohmann::ordered_json json_of(const GraphNode& node) {
  nlohmann::ordered_json json{{"type", node.spec->type}};
  for (const Reference& input : node.inputs) {
    const std::string name = input.text();
    if (!input.label.empty()) {
      json[input.port][input.label] = name;
    } else if (node.spec->port(input.port)->takes_many) {
      json[input.port].push_back(name);
    } else {
      json[input.port] = name;
    }
  }
  for (const auto& [name, setting] : node.variants.front().settings) {
    if (std::ranges::all_of(node.variants, [&](const Variant& other) { return other.settings.at(name) == setting; })) {
      json[name] = to_json(setting);
      continue;
    }
    for (const Variant& variant : node.variants) {
      json[name][variant.coordinates.text()] = to_json(variant.settings.at(name));
    }
  }
  for (const Yaml& axis : node.over) {
    json["over"].push_back(axis.text);
  }
  return json;
}

}  // namespace

Location GraphNode::location_of(const std::string& key, const Variant& variant) const {
  if (const auto input = std::ranges::find(inputs, key, &Reference::port); input != inputs.end()) {
    return input->location;
  }
  return variant.locations.contains(key) ? variant.locations.at(key) : location;
}

Graph Graph::parse(Source source, const std::vector<std::string>& overrides) {
  Mistakes mistakes;
  Graph graph = parse_sound_part(std::move(source), overrides, mistakes);
  mistakes.throw_if_any();
  return graph;
}

Graph Graph::parse_sound_part(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes) {
  Graph graph{.path = source.path};
  GraphText text;
  if (!mistakes.attempt([&] { text = read_graph_text(std::move(source), overrides, mistakes); })) {
    return graph;
  }
  const std::set<std::string> axes = link_nodes(text, graph, mistakes);
  graph.params = std::move(text.params);
  graph.is_whole = mistakes.empty();
  for (const auto& [name, values] : text.other_overrides) {
    if (text.unread.empty() || axes.contains(name)) {
      mistakes.attempt([&] { narrow(graph, axes, name, values); });
    }
  }
  return graph;
}

const GraphNode& Graph::stop_at(const std::string& name) {
  const std::string full = subgraphs.contains(name) ? subgraphs.at(name) : name;
  const auto is_meant = [&](const GraphNode& node) {
    return node.name == full || std::ranges::any_of(node.spec->outputs, [&](const auto& output) {
             return node.name + "." + output == full;
           });
  };
  const auto last = std::ranges::find_if(nodes, is_meant);
  if (last == nodes.end()) {
    Texts names(std::from_range, nodes | std::views::transform(&GraphNode::name));
    names.append_range(std::views::keys(subgraphs));
    // A subgraph's node is often asked for by its own name alone.
    const auto inner = std::ranges::find_if(names, [&](const std::string& it) { return it.ends_with("." + name); });
    throw InputError("{} has no node '{}'; {}", path.string(), name,
                     suggest(inner == names.end() ? name : *inner, names));
  }
  std::ranges::for_each(nodes, [&](GraphNode& node) { node.is_target = &node == &*last; });
  is_whole = false;
  return *last;
}

bool Graph::keeps(const Coordinates& coordinates) const {
  return std::ranges::all_of(coordinates, [&](const Coordinates::Item& item) {
    const auto kept = narrowing.find(item.first);
    return kept == narrowing.end() || std::ranges::contains(kept->second, item.second, &Yaml::text);
  });
}

nlohmann::ordered_json Graph::resolved() const {
  nlohmann::ordered_json json{{"file", path.string()}, {"params", nlohmann::ordered_json::object()}};
  for (const auto& [name, value] : params) {
    json["params"][name] = json_of(value);
  }
  for (const auto& [axis, values] : narrowing) {
    json["narrowed"][axis] = json_of(Yaml{.form = Yaml::Form::list, .items = values});
  }
  for (const GraphNode& node : nodes) {
    json["nodes"][node.name] = json_of(node);
  }
  return json;
}

}  // namespace morphflow
