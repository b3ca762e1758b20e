#include "engine/graph/graph_file.hpp"

#include <algorithm>
#include <ranges>

#include "engine/data/files.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

using Arguments = std::map<std::string, Yaml>;

Yaml read_override_value(const std::string& word, std::size_t start) {
  const std::string text = word.substr(start);
  if (text.starts_with('[') || text.starts_with('{')) {
    return Yaml::parse(std::make_shared<const Source>(Source{.text = text}));
  }
  const auto source = std::make_shared<const Source>(Source{.text = word});
  Yaml list{.form = Yaml::Form::list, .location = {.source = source, .length = word.size()}};
  for (const auto part : std::views::split(text, ',')) {
    const Location location{.source = source, .column = start, .length = part.size()};
    start += part.size() + 1;
    if (!part.empty()) {
      list.items.push_back({.form = Yaml::Form::scalar, .location = location, .text = {std::from_range, part}});
    }
  }
  return list.items.size() == 1 ? list.items.front() : list;
}

Arguments read_overrides(const std::vector<std::string>& words) {
  Arguments overrides;
  for (const std::string& word : words) {
    const Location location{.source = std::make_shared<const Source>(Source{.text = word}), .length = word.size()};
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw GraphError(location, "this is not of the form name=value");
    }
    if (!overrides.emplace(word.substr(0, equals), read_override_value(word, equals + 1)).second) {
      throw GraphError(location, fmt::format("'{}' is set twice", word.substr(0, equals)),
                       "for a list, write name=a,b");
    }
  }
  return overrides;
}

void check_sections(const Yaml& root) {
  root.expect_map("a graph");
  const std::vector<std::string> sections{"params", "nodes", "output"};
  for (const Yaml& key : root.keys) {
    if (!std::ranges::contains(sections, key.text)) {
      throw GraphError(key.location, fmt::format("a graph has no section '{}'", key.text), suggest(key.text, sections));
    }
  }
  const Yaml* nodes = root.find("nodes");
  if (nodes == nullptr || (nodes->form != Yaml::Form::list && nodes->items.empty())) {
    throw GraphError(root.location, "this graph has no nodes", "list them under `nodes:`");
  }
  nodes->expect_map("`nodes`");
}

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

class Flattener {
 public:
  explicit Flattener(Mistakes& mistakes) : mistakes_(mistakes) {}

  GraphText flatten(Source source, Arguments overrides) {
    const Yaml root = Yaml::parse(std::make_shared<const Source>(std::move(source)));
    const auto variables = bind_params(root, overrides);
    text_.params = variables->values();
    text_.other_overrides = std::move(overrides);
    add_nodes(root, variables, 0);
    return std::move(text_);
  }

 private:
  // Takes from `arguments` those that name a param.
  static std::shared_ptr<const Variables> bind_params(const Yaml& root, Arguments& arguments) {
    check_sections(root);
    auto variables = std::make_shared<Variables>();
    const Yaml* params = root.find("params");
    if (params == nullptr || params->form == Yaml::Form::null) {
      return variables;
    }
    params->expect_map("`params`");
    std::vector<Diagnostic> missing;
    for (std::size_t i = 0; i < params->keys.size(); ++i) {
      const Yaml& key = params->keys[i];
      if (key.text.find_first_not_of(word_letters) != std::string::npos) {
        throw GraphError(key.location, fmt::format("'{}' cannot name a param", key.text), "use letters, digits and _");
      }
      if (auto given = arguments.extract(key.text)) {
        variables->set(key.text, std::move(given.mapped()));
      } else if (params->items[i].form != Yaml::Form::null) {
        variables->set(key.text, variables->substitute(params->items[i]));
      } else {
        variables->set(key.text, {});
        const bool is_main = key.location.source->scope.empty();
        missing.push_back(
            {.location = key.location,
             .message = fmt::format("'{}' has no default, and was not given", key.text),
             .hint = is_main ? fmt::format("add {}=... to the command", key.text) : "set it on the subgraph"});
      }
    }
    if (!missing.empty()) {
      throw GraphError(std::move(missing));
    }
    return variables;
  }

  void add_nodes(const Yaml& root, const std::shared_ptr<const Variables>& variables, std::size_t depth) {
    const Yaml& nodes = *root.find("nodes");
    for (std::size_t i = 0; i < nodes.keys.size(); ++i) {
      const Yaml& key = nodes.keys[i];
      if (text_.nodes.size() + text_.subgraphs.size() >= GraphText::max_nodes) {
        throw GraphError(key.location, fmt::format("a graph may have at most {} nodes", GraphText::max_nodes));
      }
      mistakes_.attempt([&] { check_name(key); });
      NodeText node{.name = key.location.source->scope + key.text,
                    .location = key.location,
                    .body = nodes.items[i],
                    .variables = variables};
      const Yaml* type = node.body.find("type");
      if (type != nullptr && type->text == "subgraph") {
        add_subgraph(node, depth + 1);
      } else {
        text_.nodes.push_back(std::move(node));
      }
    }
  }

  void add_subgraph(const NodeText& node, std::size_t depth) {
    if (depth > GraphText::max_subgraph_depth) {
      throw GraphError(node.location, fmt::format("subgraphs may nest at most {} deep", GraphText::max_subgraph_depth),
                       "does a file include itself?");
    }
    Arguments arguments;
    for (std::size_t i = 0; i < node.body.keys.size(); ++i) {
      arguments[node.body.keys[i].text] = node.variables->substitute(node.body.items[i]);
    }
    arguments.erase("type");
    const auto file = arguments.extract("file");
    if (!file) {
      throw GraphError(node.location, "subgraph needs 'file'");
    }
    Source source = read_source(read_path(file.mapped()).lexically_normal(), file.mapped().location);
    source.scope = node.name + ".";
    source.included_from = node.location;
    const Yaml root = Yaml::parse(std::make_shared<const Source>(std::move(source)));
    const auto variables = bind_params(root, arguments);
    for (const Yaml& key : node.body.keys) {
      if (arguments.contains(key.text)) {
        mistakes_.add({key.location, fmt::format("{} has no param '{}'", file.mapped().text, key.text),
                       suggest(key.text, variables->names())});
      }
    }
    const Yaml* output = root.find("output");
    text_.subgraphs[node.name] = output == nullptr ? Yaml{} : variables->substitute(*output);
    add_nodes(root, variables, depth);
  }

  Mistakes& mistakes_;
  GraphText text_;
};

}  // namespace

std::vector<std::string> Variables::names() const {
  const auto names = std::views::keys(values_);
  return {std::from_range, names};
}

Yaml Variables::substitute(const Yaml& yaml, const std::map<std::string, Yaml>& local) const {
  if (yaml.form == Yaml::Form::scalar) {
    return substitute_scalar(yaml, local);
  }
  Yaml result{.form = yaml.form, .location = yaml.location, .keys = yaml.keys};
  std::size_t size = 0;
  for (const Yaml& item : yaml.items) {
    Yaml value = substitute(item, local);
    // Params that are built from params can double at each step.
    size += value.size();
    if (size > Yaml::max_nodes) {
      throw GraphError(yaml.location, fmt::format("this grows past {} values", Yaml::max_nodes));
    }
    result.items.push_back(std::move(value));
  }
  return result;
}

Yaml Variables::substitute_scalar(const Yaml& yaml, const std::map<std::string, Yaml>& local) const {
  Yaml result{.form = Yaml::Form::scalar, .location = yaml.location};
  std::string_view rest = yaml.text;
  for (std::size_t dollar = rest.find('$'); dollar != std::string_view::npos; dollar = rest.find('$')) {
    const bool leads = dollar == 0 && rest.size() == yaml.text.size();
    result.text += rest.substr(0, dollar);
    rest.remove_prefix(dollar + 1);
    if (rest.starts_with('$')) {
      result.text += '$';
      rest.remove_prefix(1);
      continue;
    }
    const std::string name(rest.substr(0, rest.find_first_not_of(word_letters)));
    rest.remove_prefix(name.size());
    if (name.empty()) {
      throw GraphError(yaml.location, "a $ must be followed by a name", "write $name, or $$ for a dollar sign");
    }
    if (!local.contains(name) && !contains(name)) {
      std::vector<std::string> known = names();
      known.append_range(std::views::keys(local));
      throw GraphError(yaml.location, fmt::format("there is no param '{}'", name),
                       known.empty() ? "declare it under `params:`" : suggest(name, known));
    }
    const Yaml& value = local.contains(name) ? local.at(name) : values_.at(name);
    if (leads && rest.empty()) {
      return value;
    }
    // A path or reference is read from where its start was written.
    if (leads) {
      result.location = value.location;
    }
    result.text += value.scalar(fmt::format("${} inside other text", name));
    if (result.text.size() > Yaml::max_bytes) {
      throw GraphError(yaml.location, fmt::format("this grows past {} bytes", Yaml::max_bytes));
    }
  }
  result.text += rest;
  return result;
}

Source read_source(const std::filesystem::path& path, const Location& named_at) {
  try {
    return {.path = path, .text = with_plain_spacing(read_text(path, Yaml::max_bytes))};
  } catch (const InputError& error) {
    throw GraphError(named_at, error.what());
  }
}

GraphText read_graph_text(Source source, const std::vector<std::string>& overrides, Mistakes& mistakes) {
  return Flattener(mistakes).flatten(std::move(source), read_overrides(overrides));
}

void check_name(const Yaml& name) {
  const std::string& text = name.scalar("a name");
  if (text.empty() || text.find_first_not_of(std::string(word_letters) + "-") != std::string::npos) {
    throw GraphError(name.location, fmt::format("'{}' cannot be a name", text), "use letters, digits, _ and -");
  }
}

}  // namespace morphflow
