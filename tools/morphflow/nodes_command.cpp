#include <ranges>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/graph/schema.hpp"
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

std::string form_of(const PortSpec& port) {
  return fmt::format("{}{}{}{}", port.takes_many && port.kinds.empty() ? "anything" : describe_kinds(port),
                     port.takes_many ? ", one or more" : "", port.is_required ? "" : ", optional",
                     port.is_held_out ? ", held out" : "");
}

std::string form_of(const ParamSpec& param) {
  std::string fallback = param.fallback ? to_json(*param.fallback).dump() : "";
  std::erase(fallback, '"');
  const bool is_none = fallback.empty() || fallback == "[]" || fallback == "{}";
  if (is_none) {
    return describe_type(param) + (param.fallback ? "; optional" : "; required");
  }
  return fmt::format("{}; default {}", describe_type(param), fallback);
}

// Of a port or a parameter.
std::string describe(const auto& key) {
  return wrapped(fmt::format("{}: {}", key.name, form_of(key)), 2) + wrapped(key.doc, 6);
}

std::string describe_product(const NodeSpec& spec) {
  if (spec.role == Role::output || spec.role == Role::subgraph) {
    return {};
  }
  std::string text = spec.kind ? fmt::format("Gives {}", spec.kind->name) : "Gives what its input gives";
  if (!spec.kind_choices.empty()) {
    text = fmt::format("Gives what `{}` says", gives_param);
  }
  if (!spec.outputs.empty()) {
    text += fmt::format(", as NAME.{}", fmt::join(spec.outputs, ", NAME."));
  }
  if (spec.maps()) {
    text += spec.is_cached ? "; cached unless `cache: false`" : "; recomputed unless `cache: true`";
  }
  return "\n" + text + ".\n";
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
  fmt::print("{}", describe_product(spec));
}

void print_markdown(const NodeSpec& spec) {
  fmt::print("\n## {}\n\n{}\n```yaml\n{}\n```\n\n| Key | Takes | Meaning |\n|---|---|---|\n", spec.type,
             wrapped(spec.doc, 0), spec.example);
  const auto print_key = [](const auto& key) {
    fmt::print("| `{}` | {} | {} |\n", key.name, form_of(key), boost::replace_all_copy(key.doc, "|", "\\|"));
  };
  std::ranges::for_each(spec.ports, print_key);
  std::ranges::for_each(spec.params, print_key);
  fmt::print("{}", describe_product(spec));
}

auto public_types() {
  return std::views::values(node_types()) |
         std::views::filter([](const NodeSpec& spec) { return spec.role != Role::fitted; });
}

std::string summary_of(const NodeSpec& spec) {
  return spec.doc.substr(0, std::min({spec.doc.find(". "), spec.doc.find(": "), spec.doc.size() - 1}));
}

void print_page() {
  fmt::print(
      "# Nodes\n\n`tools/generate` writes this page from the nodes' declarations. `morphflow nodes TYPE` says the "
      "same.\n"
      "[Graphs](graphs.md) has the keys that all nodes share.\n\n| Type | Role | Summary |\n|---|---|---|\n");
  for (const NodeSpec& spec : public_types()) {
    fmt::print("| [{0}](#{0}) | {1} | {2} |\n", spec.type, role_name(spec.role), summary_of(spec));
  }
  std::ranges::for_each(public_types(), print_markdown);
}

}  // namespace

void nodes_command(const std::string& type, const std::string& format) {
  if (format == "schema") {
    fmt::print("{}\n", graph_schema().dump(1));
  } else if (node_types().contains(type)) {
    (format.empty() ? print_reference : print_markdown)(node_types().at(type));
  } else if (!type.empty()) {
    throw InputError("there is no node type '{}'; {}", type,
                     suggest(type, {std::from_range, std::views::keys(node_types())}));
  } else if (!format.empty()) {
    print_page();
  } else {
    TextTable table{.header = {"type", "role", "summary"}};
    for (const NodeSpec& spec : public_types()) {
      table.rows.push_back({spec.type, role_name(spec.role), summary_of(spec)});
    }
    print(table);
  }
}

}  // namespace morphflow
