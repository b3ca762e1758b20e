#include "engine/graph/graph_file.hpp"

#include <algorithm>
#include <ranges>

#include "engine/data/files.hpp"
#include "engine/graph/overrides.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

// yaml-cpp knows neither a lone CR as a line's end, nor the no-break spaces that come with a graph copied from a page.
// One inside a word stays, since it may be part of a file's name.
std::string with_plain_spacing(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  const auto is_gap = [&](std::string_view side) {
    return side.empty() || side.starts_with(no_break_space) || side.substr(0, 1).find_first_of(" \r\n:,[]{}#") == 0;
  };
  std::string plain;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    if (rest.starts_with(no_break_space) && (plain.empty() || is_gap({&plain.back(), 1}) || is_gap(rest.substr(2)))) {
      rest.remove_prefix(1);
      plain += ' ';
    } else {
      plain += rest.starts_with('\r') && !rest.starts_with("\r\n") ? '\n' : rest.front();
    }
  }
  return plain;
}

// An axis hides a param of its name in the rest of its node.
std::set<std::string> params_used_by(const Yaml& node) {
  std::set<std::string> names = names_used_in(node);
  if (const Yaml* each = node.find("each")) {
    std::ranges::for_each(each->keys, [&](const Yaml& axis) { names.erase(axis.text); });
    names.merge(names_used_in(*each));
  }
  return names;
}

std::set<std::string> params_used_in(const Yaml& root) {
  std::set<std::string> names;
  for (const auto [key, section] : std::views::zip(root.keys, root.items)) {
    if (key.text == "nodes") {
      std::ranges::for_each(section.items, [&](const Yaml& node) { names.merge(params_used_by(node)); });
    } else {
      names.merge(names_used_in(section));
    }
  }
  return names;
}

Source read_subgraph(const Yaml& file, const NodeText& node) {
  const Source& parent = *node.location.source;
  std::filesystem::path path = read_path(file).lexically_normal();
  const auto is_kept = [&](const std::filesystem::path& it) { return parent.texts && parent.texts->contains(it); };
  std::error_code unreadable;
  const std::filesystem::path shipped = parent.library / file.text;
  if (!parent.library.empty() && !is_kept(path) && !exists(path, unreadable) && exists(shipped, unreadable)) {
    path = shipped.lexically_normal();
  }
  for (const Source* above = &parent; above != nullptr; above = above->included_from.source.get()) {
    if (above->path.lexically_normal() == path) {
      throw GraphError(file.location, fmt::format("{} would include itself", path.string()),
                       "move the nodes that are needed into a file of their own");
    }
  }
  Source source =
      is_kept(path) ? Source{.path = path, .text = parent.texts->at(path)} : read_source(path, file.location);
  if (parent.texts) {
    parent.texts->emplace(path, source.text);
  }
  source.texts = parent.texts;
  source.scope = node.name + ".";
  source.included_from = node.location;
  source.library = parent.library;
  return source;
}

class Flattener {
 public:
  explicit Flattener(Mistakes& mistakes) : mistakes_(mistakes) {}

  GraphText flatten(Source source, YamlByName overrides) {
    const Yaml root = parse(std::move(source));
    const auto variables = bind_params(root, overrides);
    text_.declared_params = root.find("params") == nullptr ? Yaml() : *root.find("params");
    text_.params = variables->values();
    text_.other_overrides = std::move(overrides);
    add_nodes(root, variables, 0);
    return std::move(text_);
  }

 private:
  Yaml parse(Source source) {
    Yaml root = Yaml::parse(std::make_shared<const Source>(std::move(source)), mistakes_);
    if (root.form != Yaml::Form::null) {
      root.expect_map("a graph");
    }
    const std::vector<std::string> sections{"params", "nodes", "output"};
    for (const auto [key, item] : std::views::zip(root.keys, root.items)) {
      if (!std::ranges::contains(sections, key.text)) {
        mistakes_.add({key.location, fmt::format("a graph has no section '{}'", key.text),
                       item.find("type") == nullptr ? suggest(key.text, sections) : "indent it under `nodes:`"});
      }
    }
    const Yaml* nodes = root.find("nodes");
    if (nodes == nullptr || (nodes->form != Yaml::Form::scalar && nodes->items.empty())) {
      throw GraphError(root.location, "this graph has no nodes", "list them under `nodes:`");
    }
    if (nodes->form == Yaml::Form::list) {
      throw GraphError(nodes->location, "`nodes` must be a map, not a list", "write `name: {type: ...}`, with no dash");
    }
    nodes->expect_map("`nodes`");
    return root;
  }

  // Takes from `arguments` those that name a param.
  std::shared_ptr<const Variables> bind_params(const Yaml& root, YamlByName& arguments) {
    auto variables = std::make_shared<Variables>();
    const Yaml* params = root.find("params");
    if (params == nullptr || params->form == Yaml::Form::null) {
      return variables;
    }
    params->expect_map("`params`");
    const std::set<std::string> used = params_used_in(root);
    for (const auto [key, fallback] : std::views::zip(params->keys, params->items)) {
      auto given = arguments.extract(key.text);
      if (!mistakes_.attempt([&] {
            check_param(key, used);
            variables->set(key.text, given ? std::move(given.mapped()) : default_of(key, fallback, *variables));
          }) ||
          spoiled_.contains(key.location.source->scope + key.text)) {
        variables->spoil(key.text);
      }
    }
    return variables;
  }

  static void check_param(const Yaml& key, const std::set<std::string>& used) {
    if (key.text.empty() || key.text.find_first_not_of(word_letters) != std::string::npos) {
      throw GraphError(key.location, fmt::format("'{}' cannot name a param", key.text), "use letters, digits and _");
    }
    if (!used.contains(key.text)) {
      throw GraphError(key.location,
                       fmt::format("nothing uses the param '{}', so setting it would do nothing", key.text),
                       fmt::format("write ${} in a node, or remove it", key.text));
    }
  }

  static Yaml default_of(const Yaml& key, const Yaml& fallback, const Variables& earlier) {
    if (fallback.form == Yaml::Form::null) {
      const bool is_main = key.location.source->scope.empty();
      throw GraphError(key.location, fmt::format("'{}' has no default, and was not given", key.text),
                       is_main ? fmt::format("add {}=... to the command", key.text) : "set it on the subgraph");
    }
    return earlier.substitute(fallback);
  }

  void add_nodes(const Yaml& root, const std::shared_ptr<const Variables>& variables, std::size_t depth) {
    const Yaml& nodes = *root.find("nodes");
    for (const auto [key, body] : std::views::zip(nodes.keys, nodes.items)) {
      if (++count_ > GraphText::max_nodes) {
        throw GraphError(key.location, fmt::format("a graph may have at most {} nodes", GraphText::max_nodes));
      }
      if (!mistakes_.attempt([&] { check_name(key); })) {
        text_.unread.insert(key.location.source->scope + key.text);
        continue;
      }
      NodeText node{.name = key.location.source->scope + key.text,
                    .location = key.location,
                    .body = body,
                    .variables = variables};
      if (const Yaml* type = body.find("type"); type == nullptr || type->text != "subgraph") {
        text_.nodes.push_back(std::move(node));
      } else if (!mistakes_.attempt([&] { add_subgraph(node, depth + 1); })) {
        text_.unread.insert(node.name);
      }
    }
  }

  YamlByName arguments_of(const NodeText& node) {
    YamlByName arguments;
    for (const auto [key, value] : std::views::zip(node.body.keys, node.body.items)) {
      Yaml& argument = arguments[key.text];
      if (key.text != "file" && !mistakes_.attempt([&] { argument = node.variables->substitute(value); })) {
        spoiled_.insert(node.name + "." + key.text);
      }
    }
    arguments.erase("type");
    arguments.erase("file");
    return arguments;
  }

  void add_subgraph(const NodeText& node, std::size_t depth) {
    if (depth > GraphText::max_subgraph_depth) {
      throw GraphError(node.location, fmt::format("subgraphs may nest at most {} deep", GraphText::max_subgraph_depth));
    }
    YamlByName arguments = arguments_of(node);
    if (node.body.find("file") == nullptr) {
      throw GraphError(node.location, "subgraph needs 'file'", "add `file:` with the path of a graph");
    }
    const Yaml file = node.variables->substitute(*node.body.find("file"));
    const Yaml root = parse(read_subgraph(file, node));
    const auto variables = bind_params(root, arguments);
    for (const Yaml& key : node.body.keys) {
      if (arguments.contains(key.text)) {
        mistakes_.add({key.location, fmt::format("{} has no param '{}'", file.text, key.text),
                       suggest(key.text, variables->names())});
      }
    }
    add_nodes(root, variables, depth);
    const Yaml* output = root.find("output");
    text_.subgraphs[node.name] = output == nullptr ? Yaml{} : variables->substitute(*output);
  }

  Mistakes& mistakes_;
  GraphText text_;
  std::size_t count_ = 0;
  // The params of subgraphs, with their scopes, whose arguments could not be read.
  std::set<std::string> spoiled_;
};

}  // namespace

Source read_source(const std::filesystem::path& path, const Location& named_at) {
  try {
    return {.path = path, .text = with_plain_spacing(read_text(path, Yaml::max_bytes))};
  } catch (const InputError& error) {
    throw GraphError(named_at, error.what(),
                     named_at.source ? "a path is relative to the file that it is written in" : "");
  }
}

GraphText read_graph_text(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes) {
  return Flattener(mistakes).flatten(std::move(source), read_overrides(overrides, mistakes));
}

void check_name(const Yaml& name) {
  const std::string& text = name.scalar("a name");
  if (text.empty() || text.find_first_not_of(std::string(word_letters) + "-") != std::string::npos) {
    throw GraphError(name.location, fmt::format("'{}' cannot be a name", text), "use letters, digits, _ and -");
  }
}

}  // namespace morphflow
