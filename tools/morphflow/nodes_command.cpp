#include <ranges>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/graph/setting.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

std::string role_name(Role role) {
  switch (role) {
    case Role::rows:
      return "rows";
    case Role::source:
      return "source";
    case Role::map:
      return "map";
    case Role::fit:
      return "fit";
    case Role::fit_and_map:
      return "fit and map";
    case Role::output:
      return "output";
    default:
      return "graph";
  }
}

std::string describe(const PortSpec& port) {
  const std::string kinds = fmt::to_string(fmt::join(port.kinds | std::views::transform(&Kind::name), " or "));
  return fmt::format("  {}: {}{}{}{}\n{}", port.name, kinds.empty() ? "anything" : kinds,
                     port.takes_many ? ", one or more" : "", port.is_required ? "" : ", optional",
                     port.is_held_out ? ", held out" : "", wrapped(port.doc, 6));
}

std::string describe(const ParamSpec& param) {
  std::string fallback = param.fallback ? "default " + to_json(*param.fallback).dump() : "required";
  std::erase(fallback, '"');
  return wrapped(fmt::format("{}: {}; {}", param.name, describe_type(param), fallback), 2) + wrapped(param.doc, 6);
}

std::string describe_product(const NodeSpec& spec) {
  std::string text = spec.kind ? fmt::format("Gives {}", spec.kind->name) : "Gives what its input gives";
  if (!spec.outputs.empty()) {
    text += fmt::format(", as NAME.{}", fmt::join(spec.outputs, ", NAME."));
  }
  if (spec.maps()) {
    text += spec.is_cached ? "; cached unless `cache: false`" : "; recomputed unless `cache: true`";
  }
  return text + ".\n";
}

void print_reference(const NodeSpec& spec) {
  fmt::print("{} ({})\n\n{}\n  {}\n", spec.type, role_name(spec.role), wrapped(spec.doc, 0), spec.example);
  if (!spec.ports.empty()) {
    fmt::print("\nInputs\n");
    std::ranges::for_each(spec.ports, [](const PortSpec& port) { fmt::print("{}", describe(port)); });
  }
  if (!spec.params.empty()) {
    fmt::print("\nParameters\n");
    std::ranges::for_each(spec.params, [](const ParamSpec& param) { fmt::print("{}", describe(param)); });
  }
  if (spec.role != Role::output && spec.role != Role::subgraph) {
    fmt::print("\n{}", describe_product(spec));
  }
}

}  // namespace

void nodes_command(const std::string& type) {
  if (node_types().contains(type)) {
    print_reference(node_types().at(type));
    return;
  }
  if (!type.empty()) {
    const auto types = std::views::keys(node_types());
    throw InputError("there is no node type '{}'; {}", type, suggest(type, {std::from_range, types}));
  }
  TextTable table{.header = {"type", "role", "summary"}};
  for (const auto& [name, spec] : node_types()) {
    if (spec.role != Role::fitted) {
      const std::size_t end = std::min({spec.doc.find(". "), spec.doc.find(": "), spec.doc.size() - 1});
      table.rows.push_back({name, role_name(spec.role), spec.doc.substr(0, end)});
    }
  }
  fmt::print("{}", is_terminal(stdout) ? aligned(table) : table.csv());
}

}  // namespace morphflow
