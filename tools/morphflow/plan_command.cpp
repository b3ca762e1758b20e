#include <ranges>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

#include "engine/plan/forecast.hpp"
#include "engine/run/runner.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/failures.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

constexpr std::size_t max_reasons = 4;

// Empty for a node that only passes rows or columns on.
std::string status_of(const Forecast& forecast) {
  if (forecast.to_run > 0) {
    return "run";
  }
  if (forecast.cached > 0) {
    return "cached";
  }
  const Role role = forecast.node->spec->role;
  return role == Role::rows || role == Role::cases ? "" : "skip";
}

std::string why(const Forecast& forecast) {
  if (forecast.node->spec->role == Role::output) {
    return "results are always written";
  }
  if (status_of(forecast) == "skip") {
    return forecast.same_as.empty() ? "what follows is cached"
                                    : fmt::format("the same as {}", fmt::join(forecast.same_as, ", "));
  }
  return fmt::format("{}{}", fmt::join(forecast.reasons | std::views::take(max_reasons), "; "),
                     forecast.reasons.size() > max_reasons ? "; ..." : "");
}

void print_table(const std::vector<Forecast>& forecasts) {
  TextTable table{.header = {"node", "type", "status", "instances", "cached", "to_run", "memory", "why"}};
  for (const Forecast& forecast : forecasts) {
    table.rows.push_back({forecast.node->name, forecast.node->spec->type, status_of(forecast),
                          fmt::to_string(forecast.instances), fmt::to_string(forecast.cached),
                          fmt::to_string(forecast.to_run), forecast.bytes == 0 ? "" : size_text(forecast.bytes),
                          why(forecast)});
  }
  print(table);
}

std::string dot_text(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "\n", "\\n");
  return '"' + text + '"';
}

void print_dot(const std::vector<Forecast>& forecasts) {
  const std::map<std::string, std::string> colours{
      {"run", "#ffd8a8"}, {"cached", "#c3e6cb"}, {"skip", "#e9ecef"}, {"", "white"}};
  fmt::print(
      "digraph plan {{\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11]\n"
      "  edge [fontname=Helvetica, fontsize=9]\n");
  std::set<std::string> drawn;
  for (const Forecast& forecast : forecasts) {
    const GraphNode& node = *forecast.node;
    const std::string status = status_of(forecast);
    std::string label = node.name + "\n" + node.spec->type;
    label += forecast.instances > 1 ? fmt::format(" x {}", forecast.instances) : "";
    label += status.empty() ? "" : "\n" + status + (forecast.reasons.empty() ? "" : ": " + why(forecast));
    fmt::print("  {} [label={}, fillcolor={}]\n", dot_text(node.name), dot_text(label), dot_text(colours.at(status)));
    drawn.insert(node.name);
    for (const Reference& input :
         node.inputs | std::views::filter([&](const Reference& it) { return drawn.contains(it.node); })) {
      const std::string port = input.port == "in" || input.port == "of" ? input.label : input.port;
      fmt::print("  {} -> {} [label={}]\n", dot_text(input.node), dot_text(node.name),
                 dot_text(input.output.empty() ? port : input.output));
    }
  }
  fmt::print("}}\n");
}

// A line for each param and each node.
void print_resolved(const Graph& graph) {
  YAML::Node root = YAML::Load(graph.resolved().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  root.SetStyle(YAML::EmitterStyle::Block);
  for (auto section : root) {
    section.second.SetStyle(YAML::EmitterStyle::Block);
  }
  fmt::print("{}\n", YAML::Dump(root));
}

void say_notes(const Plan& plan) {
  std::ranges::for_each(plan.notes, say);
  say_failures(failure_table(Ledger(plan)));
}

}  // namespace

void check_command(const GraphArguments& arguments) {
  with_threads(arguments.threads, [&] {
    Cache cache = open_cache(arguments.cache);
    const Plan& plan = plan_for(arguments, cache, {.will_run = false});
    say_notes(plan);
    say(fmt::format("{} is sound: {} nodes, {} rows, {} stages.", arguments.graph.string(), plan.graph->nodes.size(),
                    plan.rows.size(), plan.stages));
  });
}

void plan_command(const GraphArguments& arguments, PlanView view) {
  with_threads(arguments.threads, [&] {
    Cache cache = open_cache(arguments.cache);
    const Plan& plan = plan_for(arguments, cache, {.will_run = false});
    say_notes(plan);
    if (view == PlanView::resolved) {
      print_resolved(*plan.graph);
    } else {
      (view == PlanView::dot ? print_dot : print_table)(forecast(plan, cache, "photo"));
    }
  });
}

}  // namespace morphflow
