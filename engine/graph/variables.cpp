#include "engine/graph/variables.hpp"

#include <ranges>

namespace morphflow {

void Variables::spoil(const std::string& name) {
  set(name, {});
  spoiled_.insert(name);
}

std::vector<std::string> Variables::names() const {
  const auto names = std::views::keys(values_);
  return {std::from_range, names};
}

Yaml Variables::substitute(const Yaml& yaml, const YamlByName& local) const {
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

Yaml Variables::substitute_scalar(const Yaml& yaml, const YamlByName& local) const {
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
    const Yaml& value = value_of(name, yaml.location, local);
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

const Yaml& Variables::value_of(const std::string& name, const Location& location, const YamlByName& local) const {
  if (local.contains(name)) {
    return local.at(name);
  }
  if (spoiled_.contains(name)) {
    throw GraphError::echo();
  }
  if (!values_.contains(name)) {
    std::vector<std::string> known = names();
    known.append_range(std::views::keys(local));
    throw GraphError(location, fmt::format("there is no param '{}'", name),
                     known.empty() ? "declare it under `params:`" : suggest(name, known));
  }
  return values_.at(name);
}

std::set<std::string> names_used_in(const Yaml& yaml) {
  std::set<std::string> names;
  for (std::string_view rest = yaml.text; rest.contains('$');) {
    rest.remove_prefix(rest.find('$') + 1);
    // `${name}` is a mistake of its own, and what it means is plain.
    rest.remove_prefix(rest.starts_with('{') ? 1 : 0);
    if (rest.starts_with('$')) {
      rest.remove_prefix(1);
    } else {
      names.emplace(rest.substr(0, rest.find_first_not_of(word_letters)));
    }
  }
  for (const Yaml& item : yaml.items) {
    names.merge(names_used_in(item));
  }
  return names;
}

}  // namespace morphflow
