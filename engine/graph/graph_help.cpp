#include "engine/graph/graph_help.hpp"

#include <algorithm>
#include <ranges>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/ranges.h>

#include "engine/graph/node_text.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

constexpr std::size_t max_listed_values = 8;

std::string summary_of(const Source& source) {
  std::string summary;
  for (const auto letters : std::views::split(source.text, '\n')) {
    const std::string_view line(letters);
    if (!line.starts_with('#')) {
      break;
    }
    if (!line.contains("yaml-language-server:")) {
      summary += fmt::format("{}\n", line.substr(line.starts_with("# ") ? 2 : 1));
    }
  }
  return boost::trim_copy(summary);
}

std::string comment_beside(const Yaml& key) {
  const std::string_view line = key.location.source->line(key.location.line);
  return line.contains(" # ") ? boost::trim_copy(std::string(line.substr(line.find(" # ") + 3))) : "";
}

// A value keeps its place through every `$name`, so that place tells where it ends up.
std::string doc_of_first_use(const Location& value, const std::vector<GraphNode>& nodes) {
  for (const GraphNode& node : nodes) {
    for (const Variant& variant : node.variants | std::views::take(1)) {
      for (const auto& [name, at] : variant.locations) {
        if (std::tie(at.source, at.line, at.column) == std::tie(value.source, value.line, value.column)) {
          const ParamSpec& param = *node.spec->param(name);
          return fmt::format("`{}` of {}; {}. {}", name, node.spec->type, describe_type(param), param.doc);
        }
      }
    }
  }
  return {};
}

std::vector<GraphHelp::Setting> sweeps_of(const std::vector<GraphNode>& nodes) {
  std::map<std::string, Texts> axes;
  std::set<Coordinates::Item> seen;
  const auto add = [&](const std::string& axis, const std::string& value) {
    if (seen.emplace(axis, value).second) {
      axes[axis].push_back(value);
    }
  };
  for (const GraphNode& node : nodes) {
    std::ranges::for_each(node.axes, [&](const std::string& axis) { axes[axis]; });
    for (const Variant& variant : node.variants) {
      std::ranges::for_each(variant.coordinates, [&](const auto& item) { add(item.first, item.second); });
      if (node.spec->role == NodeSpec::Role::cases) {
        std::ranges::for_each(node.inputs, [&](const Reference& input) { add(*node.axes.begin(), input.label); });
      }
    }
  }
  std::vector<GraphHelp::Setting> sweeps;
  for (auto& [axis, values] : axes) {
    if (values.size() > max_listed_values) {
      values.erase(values.begin() + 3, values.end() - 1);
      values.insert(values.end() - 1, "...");
    }
    sweeps.push_back({.name = axis, .values = fmt::to_string(fmt::join(values, ","))});
  }
  return sweeps;
}

}  // namespace

GraphHelp help_for(const Source& source) {
  Mistakes left_to_check;
  const GraphText text = read_graph_text(source, {}, left_to_check);
  GraphHelp help{.summary = summary_of(source)};
  std::vector<GraphNode> nodes;
  for (const NodeText& node : text.nodes) {
    nodes.push_back(read_node(node, left_to_check));
    help.nodes.push_back(node.name);
  }
  for (const auto [key, fallback] : std::views::zip(text.declared_params.keys, text.declared_params.items)) {
    const std::string comment = comment_beside(key);
    help.params.push_back({.name = key.text,
                           .values = fallback.flow_text(),
                           .doc = boost::trim_copy(doc_of_first_use(fallback.location, nodes) +
                                                   (comment.empty() ? "" : " (" + comment + ")"))});
  }
  help.sweeps = sweeps_of(nodes);
  std::erase_if(help.sweeps, [&](const GraphHelp::Setting& sweep) { return text.params.contains(sweep.name); });
  return help;
}

}  // namespace morphflow
