#include "tools/morphflow/completion.hpp"

#include <ranges>

#include "engine/graph/graph_help.hpp"
#include "engine/graph/node_spec.hpp"
#include "nodes/assets/assets.hpp"
#include "tools/morphflow/graph_files.hpp"

namespace morphflow {
namespace {

// `before` starts with the graph.
Texts graph_words(const std::string& command, std::span<const std::string> before) {
  if (before.empty()) {
    return shipped_graphs();
  }
  GraphHelp help;
  try {
    help = help_for(find_graph(before.front()));
  } catch (const InputError&) {
    return {};
  }
  if (before.back() == "--until" || (command == "show" && before.size() == 1)) {
    return help.nodes;
  }
  Texts words;
  help.params.append_range(help.sweeps);
  std::ranges::for_each(help.params, [&](const GraphHelp::Setting& setting) { words.push_back(setting.name + "="); });
  return before.back().starts_with("--") && before.back() != "--faces" ? Texts() : words;
}

Texts arguments_of(const std::string& command, std::span<const std::string> before) {
  if (command == "nodes") {
    return {std::from_range, std::views::keys(node_types())};
  }
  if (command == "fetch") {
    return {std::from_range, asset_catalogue() | std::views::transform(&Asset::name)};
  }
  const bool takes_graph = std::ranges::contains(Texts{"run", "check", "plan", "show", "submit"}, command);
  return takes_graph ? graph_words(command, before) : Texts();
}

}  // namespace

void complete_command(const std::vector<std::string>& words, const Vocabulary& vocabulary) {
  const std::string typed = words.empty() ? "" : words.back();
  std::span before = std::span(words).first(std::max<std::size_t>(words.size(), 1) - 1);
  std::string command;
  for (; !before.empty(); before = before.subspan(1)) {
    const std::string longer = command.empty() ? before.front() : command + " " + before.front();
    if (!vocabulary.contains(longer)) {
      break;
    }
    command = longer;
  }
  Texts candidates = arguments_of(command, before);
  candidates.append_range(vocabulary.at(command));
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(typed) && candidate.starts_with('-') == typed.starts_with('-')) {
      fmt::print("{}\n", candidate);
    }
  }
}

}  // namespace morphflow
