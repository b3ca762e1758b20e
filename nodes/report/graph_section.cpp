#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nodes/report/render.hpp"
#include "nodes/report/sections.hpp"

namespace morphflow {
namespace {

// In pixels.
constexpr double longest_bar = 260;
constexpr double widest_arc = 130;

}  // namespace

Section graph_section(const Results& results) {
  Section section{
      .name = "graph",
      .title = "Graph and time per node",
      .caption =
          "An arc leads from a node down to one that uses it. A map counts rows, and its time is summed over threads."};
  if (results.nodes.empty()) {
    return section;
  }
  const double longest = std::max(std::ranges::max(results.nodes, {}, &NodeCost::seconds).seconds, 1e-3);
  auto nodes = nlohmann::json::array();
  for (const NodeCost& node : results.nodes) {
    auto arcs = nlohmann::json::array();
    for (const std::size_t input : node.inputs) {
      const auto rise = static_cast<double>(nodes.size() - input);
      arcs.push_back({{"rise", rise}, {"reach", std::round(widest_arc * rise / (rise + 10))}});
    }
    nodes.push_back({{"name", node.name},
                     {"type", node.type},
                     {"arcs", arcs},
                     {"computed", node.computed},
                     {"cached", node.cached},
                     {"seconds", fmt::format("{:.2f}", node.seconds)},
                     {"bar", std::round(longest_bar * node.seconds / longest)}});
  }
  section.figures.push_back(render("graph.svg", {{"nodes", nodes}}));
  return section;
}

}  // namespace morphflow
