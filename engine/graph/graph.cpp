#include "engine/graph/graph.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/graph/node_text.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

bool accepts(const PortSpec& port, const Kind& kind) {
  if (port.takes_rows()) {
    return kind.flow != Flow::value;
  }
  return port.kinds.empty() ? kind.flow != Flow::rows : std::ranges::contains(port.kinds, kind);
}

// Joins nodes by their references, puts them in order, and checks what flows between them.
class Linker {
 public:
  Linker(const GraphText& text, Mistakes& mistakes) : text_(text), mistakes_(mistakes) {
    for (const NodeText& node : text.nodes) {
      nodes_.emplace(node.name, read_node(node, mistakes));
    }
  }

  std::vector<GraphNode> link() {
    for (const NodeText& node : text_.nodes) {
      visit(nodes_.at(node.name));
    }
    std::vector<GraphNode> ordered;
    ordered.reserve(order_.size());
    for (GraphNode* node : order_) {
      // A subgraph may offer more than this graph takes from it.
      node->is_target &=
          node->location.source->scope.empty() || (node->spec != nullptr && node->spec->role == Role::output);
      ordered.push_back(std::move(*node));
    }
    return ordered;
  }

 private:
  enum class State : std::uint8_t { unseen, open, sound, broken };

  // Returns whether the node's kind and axes are known. If not, a mistake has been reported, here or upstream.
  bool visit(GraphNode& node) {
    State& state = states_[node.name];
    if (state == State::unseen) {
      state = State::open;
      bool is_sound = node.spec != nullptr && !node.variants.empty();
      for (Reference& input : node.inputs) {
        is_sound &= mistakes_.attempt([&] { resolve(input); }) && visit(nodes_.at(input.node));
      }
      state = is_sound && mistakes_.attempt([&] { infer(node); }) ? State::sound : State::broken;
      order_.push_back(&node);
    }
    return state == State::sound;
  }

  // The full name of what a reference means, which may end in an output.
  [[nodiscard]] std::string full_name(const std::string& text, const Location& location) const {
    std::string name = location.source->scope + text;
    for (std::size_t hops = 0; hops <= GraphText::max_subgraph_depth && text_.subgraphs.contains(name); ++hops) {
      const Yaml& output = text_.subgraphs.at(name);
      if (output.form == Yaml::Form::null) {
        throw GraphError(location, fmt::format("the subgraph '{}' has no `output`", name),
                         fmt::format("name one of its nodes, as {}.NODE", text));
      }
      name = output.location.source->scope + output.scalar("`output`");
    }
    return name;
  }

  void resolve(Reference& input) {
    const std::string written = input.node;
    input.node = full_name(written, input.location);
    if (const std::size_t dot = input.node.rfind('.'); !nodes_.contains(input.node) && dot != std::string::npos) {
      input.output = input.node.substr(dot + 1);
      input.node.resize(dot);
    }
    if (!nodes_.contains(input.node)) {
      throw GraphError(input.location, fmt::format("there is no node '{}'", written),
                       suggest(written, names_in(input.location.source->scope)));
    }
    GraphNode& source = nodes_.at(input.node);
    source.is_target = false;
    if (states_[input.node] == State::open) {
      throw GraphError(input.location, fmt::format("'{}' depends on itself through this input", input.node));
    }
    if (source.spec != nullptr) {
      check_output(input, *source.spec);
    }
  }

  static void check_output(const Reference& input, const NodeSpec& source) {
    if (source.role == Role::output) {
      throw GraphError(input.location,
                       fmt::format("'{}' writes results, and gives nothing to other nodes", input.node));
    }
    if (input.output.empty() && !source.outputs.empty()) {
      throw GraphError(input.location, fmt::format("'{}' has several outputs", input.node),
                       fmt::format("write {}.{}", input.node, fmt::join(source.outputs, " or .")));
    }
    if (!input.output.empty() && !std::ranges::contains(source.outputs, input.output)) {
      throw GraphError(input.location, fmt::format("'{}' has no output '{}'", input.node, input.output),
                       suggest(input.output, source.outputs));
    }
  }

  [[nodiscard]] Texts names_in(const std::string& scope) const {
    Texts names;
    const auto add = [&](const std::string& name) {
      if (name.starts_with(scope)) {
        names.push_back(name.substr(scope.size()));
      }
    };
    std::ranges::for_each(std::views::keys(nodes_), add);
    std::ranges::for_each(std::views::keys(text_.subgraphs), add);
    return names;
  }

  void infer(GraphNode& node) const {
    const NodeSpec& spec = *node.spec;
    if (spec.role == Role::fitted) {
      node.kind = kind_of_fit(node);
    } else if (spec.kind || !node.inputs.empty()) {
      node.kind = spec.kind ? *spec.kind : nodes_.at(node.inputs.front().node).kind;
    }
    for (const Reference& input : node.inputs) {
      const GraphNode& source = nodes_.at(input.node);
      check_kind(node, input, source.kind);
      node.axes.insert(source.axes.begin(), source.axes.end());
    }
    for (const Yaml& axis : node.over) {
      if (node.axes.erase(axis.text) == 0) {
        throw GraphError(axis.location, fmt::format("no input of '{}' has an axis '{}'", node.name, axis.text),
                         suggest(axis.text, {std::from_range, node.axes}));
      }
    }
  }

  static Kind kind_of_fit(const GraphNode& node) {
    const auto like = node_types().find(std::get<std::string>(node.variants.front().settings.at("like")));
    const auto kind = like == node_types().end() ? std::nullopt : like->second.fitted_kind();
    if (!kind) {
      throw GraphError(node.location, "'like' must be the type of a fit");
    }
    return *kind;
  }

  void check_kind(const GraphNode& node, const Reference& input, const Kind& given) const {
    const PortSpec port =
        node.spec->role == Role::cases ? PortSpec{.kinds = {node.kind}} : *node.spec->port(input.port);
    if (node.spec->role == Role::cases ? given == node.kind : accepts(port, given)) {
      return;
    }
    Texts fitting;
    for (const GraphNode* earlier : order_) {
      if (states_.at(earlier->name) == State::sound && earlier->spec->role != Role::output &&
          accepts(port, earlier->kind)) {
        fitting.push_back(earlier->name);
      }
    }
    const std::string wanted = fmt::to_string(fmt::join(port.kinds | std::views::transform(&Kind::name), " or "));
    throw GraphError(input.location,
                     fmt::format("'{}' of {} takes {}, but '{}' gives {}", input.port, node.spec->type,
                                 wanted.empty() ? "a column or a value" : wanted, input.node, given.name),
                     fitting.empty() ? fmt::format("see `morphflow nodes {}`", node.spec->type) : suggest("", fitting));
  }

  const GraphText& text_;
  Mistakes& mistakes_;
  std::map<std::string, GraphNode> nodes_;
  std::map<std::string, State> states_;
  std::vector<GraphNode*> order_;
};

void narrow(Graph& graph, const std::string& name, const Yaml& values) {
  std::set<std::string> axes;
  for (const GraphNode& node : graph.nodes) {
    axes.insert(node.axes.begin(), node.axes.end());
  }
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
    const std::string name = input.output.empty() ? input.node : input.node + "." + input.output;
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

Graph Graph::load(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return parse(read_source(path), overrides);
}

Graph Graph::parse(Source source, const std::vector<std::string>& overrides) {
  Mistakes mistakes;
  Graph graph{.path = source.path};
  GraphText text = read_graph_text(std::move(source), overrides, mistakes);
  graph.nodes = Linker(text, mistakes).link();
  graph.params = std::move(text.params);
  mistakes.throw_if_any();
  for (const auto& [name, values] : text.other_overrides) {
    mistakes.attempt([&] { narrow(graph, name, values); });
  }
  mistakes.throw_if_any();
  return graph;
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
