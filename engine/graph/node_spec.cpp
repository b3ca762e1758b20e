#include "engine/graph/node_spec.hpp"

#include <algorithm>

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

NodeSpec cases_spec() {
  return {.type = "cases",
          .doc = "Makes an axis of branches. What follows it runs once for each.",
          .example = "features: {type: cases, axis: kept, of: {all: every_feature, few: best_features}}",
          .role = Role::cases,
          .ports = {{.name = "of", .doc = "Each branch under its label. All are of one kind.", .takes_many = true}},
          .params = {{.name = "axis", .doc = "The name of the axis.", .is_axis = true}}};
}

NodeSpec subgraph_spec() {
  return {.type = "subgraph",
          .doc =
              "Stands for the nodes of another graph file. Every other key sets one of that file's params. Its nodes "
              "are called NAME.NODE, and NAME alone is the file's `output`.",
          .example = "part: {type: subgraph, file: part.yaml, seed: $seed}",
          .role = Role::subgraph,
          .params = {{.name = "file", .doc = "The graph file.", .type = ParamSpec::Type::path}}};
}

NodeSpec fitted_spec() {
  return {.type = "fitted",
          .doc = "Stands for a fit in a slice of a graph, which holds the value. It is not for use in graph files.",
          .example = "model: {type: fitted, like: TYPE}",
          .role = Role::fitted,
          .params = {{.name = "like", .doc = "The type of the node that was fitted."}}};
}

auto& registry() {
  static std::map<std::string, NodeSpec, std::less<>> types{
      {"cases", cases_spec()}, {"subgraph", subgraph_spec()}, {"fitted", fitted_spec()}};
  return types;
}

}  // namespace

const PortSpec* NodeSpec::port(std::string_view name) const {
  const auto found = std::ranges::find(ports, name, &PortSpec::name);
  return found == ports.end() ? nullptr : &*found;
}

const ParamSpec* NodeSpec::param(std::string_view name) const {
  const auto found = std::ranges::find(params, name, &ParamSpec::name);
  return found == params.end() ? nullptr : &*found;
}

Texts NodeSpec::keys() const {
  Texts keys;
  std::ranges::transform(ports, std::back_inserter(keys), &PortSpec::name);
  std::ranges::transform(params, std::back_inserter(keys), &ParamSpec::name);
  if (role != Role::cases && role != Role::subgraph) {
    keys.emplace_back("each");
    if (std::ranges::any_of(ports, &PortSpec::takes_many)) {
      keys.emplace_back("over");
    }
  }
  if (maps()) {
    keys.emplace_back("cache");
  }
  if (role == Role::output) {
    keys.emplace_back("when");
  }
  return keys;
}

std::optional<Kind> NodeSpec::fitted_kind() const {
  if (role == Role::fit_and_map) {
    return port(fitted_port)->kinds.front();
  }
  return role == Role::fit ? kind : std::nullopt;
}

const std::map<std::string, NodeSpec, std::less<>>& node_types() { return registry(); }

void add_node_type(NodeSpec spec) {
  if (spec.role != Role::rows && spec.role != Role::source) {
    const bool is_required = std::ranges::any_of(spec.ports, &PortSpec::reads_parents);
    spec.ports.push_back({.name = std::string(rows_port),
                          .doc = fmt::format("The rows to {}.{}", spec.fitted_kind() ? "fit on" : "use",
                                             is_required ? "" : " Default: all that its inputs have."),
                          .kinds = {Kind{}},
                          .connect = [](Node&, const std::vector<Input>&) {},
                          .is_required = is_required});
  }
  const std::string type = spec.type;
  if (!registry().emplace(type, std::move(spec)).second) {
    throw std::logic_error("two node types are called " + type);
  }
}

}  // namespace morphflow
