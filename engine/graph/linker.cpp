#include "engine/graph/linker.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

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

class Linker {
 public:
  Linker(const GraphText& text, Mistakes& mistakes) : text_(text), mistakes_(mistakes) {
    for (const NodeText& node : text.nodes) {
      nodes_.emplace(node.name, read_node(node, mistakes));
    }
  }

  std::set<std::string> link(Graph& graph) {
    for (const NodeText& node : text_.nodes) {
      visit(nodes_.at(node.name));
    }
    for (const auto& [name, output] : text_.subgraphs) {
      if (output.form != Yaml::Form::null) {
        Reference offered{.node = output.text, .location = output.location};
        mistakes_.attempt([&] { graph.subgraphs[name] = locate(offered).text(); });
      }
    }
    std::set<std::string> axes;
    for (GraphNode* node : order_) {
      axes.insert_range(node->axes);
      if (states_.at(node->name) == State::sound) {
        // A subgraph may offer more than this graph takes from it.
        node->is_target &=
            !used_.contains(node->name) && (node->location.source->scope.empty() || node->spec->role == Role::output);
        graph.nodes.push_back(std::move(*node));
      }
    }
    return axes;
  }

 private:
  enum class State : std::uint8_t { unseen, open, sound, broken };

  // Returns whether the node's kind and axes are known. If not, a mistake has been reported, here or upstream.
  bool visit(GraphNode& node) {
    State& state = states_[node.name];
    if (state == State::unseen) {
      state = State::open;
      open_.push_back(node.name);
      bool is_sound = !node.variants.empty();
      for (Reference& input : node.inputs) {
        is_sound &= mistakes_.attempt([&] { resolve(input); }) && visit(nodes_.at(input.node));
      }
      state = is_sound && mistakes_.attempt([&] { infer(node); }) ? State::sound : State::broken;
      // What only a broken node uses is then checked as a target, unless it is a branch that may be left out.
      if (state == State::sound || (node.spec != nullptr && node.spec->role == Role::cases)) {
        used_.insert_range(node.inputs | std::views::transform(&Reference::node));
      }
      open_.pop_back();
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

  // Turns a reference as it is written into a node and an output.
  Reference& locate(Reference& input) const {
    const std::string written = input.node;
    input.node = full_name(written, input.location);
    if (std::ranges::any_of(text_.unread,
                            [&](const auto& name) { return (input.node + ".").starts_with(name + "."); })) {
      throw GraphError::echo();
    }
    if (const std::size_t dot = input.node.rfind('.'); !nodes_.contains(input.node) && dot != std::string::npos) {
      input.output = input.node.substr(dot + 1);
      input.node.resize(dot);
    }
    if (!nodes_.contains(input.node)) {
      const bool is_param = input.location.source->scope.empty() && text_.params.contains(written);
      throw GraphError(input.location, fmt::format("there is no node '{}'", written),
                       is_param ? fmt::format("for the param, write ${}", written)
                                : suggest(written, names_in(input.location.source->scope)));
    }
    return input;
  }

  void resolve(Reference& input) {
    const GraphNode& source = nodes_.at(locate(input).node);
    if (states_[input.node] == State::open) {
      const std::ranges::subrange cycle(std::ranges::find(open_, input.node), open_.end());
      throw GraphError(input.location,
                       fmt::format("'{0}' depends on itself: {1} <- {0}", input.node, fmt::join(cycle, " <- ")),
                       "give one of these nodes an earlier input");
    }
    if (source.spec != nullptr) {
      check_output(input, *source.spec);
    }
  }

  static void check_output(const Reference& input, const NodeSpec& source) {
    if (source.role == Role::output) {
      throw GraphError(input.location, fmt::format("'{}' writes results, and gives nothing to other nodes", input.node),
                       "take its input instead");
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
    } else if (!spec.kind_choices.empty()) {
      node.kind = chosen_kind(node);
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

  static Kind chosen_kind(const GraphNode& node) {
    const auto chosen = [](const Variant& variant) {
      return std::get<std::string>(variant.settings.at(std::string(gives_param)));
    };
    const std::string name = chosen(node.variants.front());
    if (std::ranges::count(node.variants, name, chosen) != std::ssize(node.variants)) {
      throw GraphError(node.location, fmt::format("'{}' cannot be swept", gives_param), "write a node for each kind");
    }
    return *std::ranges::find(node.spec->kind_choices, name, &Kind::name);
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
    throw GraphError(input.location,
                     fmt::format("'{}' of {} takes {}, but '{}' gives {}", input.port, node.spec->type,
                                 describe_kinds(port), input.node, given.name),
                     fitting.empty() ? fmt::format("see `morphflow nodes {}`", node.spec->type) : suggest("", fitting));
  }

  const GraphText& text_;
  Mistakes& mistakes_;
  std::map<std::string, GraphNode> nodes_;
  std::map<std::string, State> states_;
  std::vector<GraphNode*> order_;
  Texts open_;
  std::set<std::string> used_;
};

}  // namespace

std::set<std::string> link_nodes(const GraphText& text, Graph& graph, Mistakes& mistakes) {
  return Linker(text, mistakes).link(graph);
}

}  // namespace morphflow
