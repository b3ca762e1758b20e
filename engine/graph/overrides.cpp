#include "engine/graph/overrides.hpp"

#include <ranges>

namespace morphflow {
namespace {

Yaml read_override_value(const std::string& word, std::size_t start, Mistakes& mistakes) {
  const std::string text = word.substr(start);
  if (text.starts_with('[') || text.starts_with('{')) {
    return Yaml::parse(std::make_shared<const Source>(Source{.text = text}), mistakes);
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

}  // namespace

YamlByName read_overrides(const std::vector<std::string>& words, Mistakes& mistakes) {
  YamlByName overrides;
  for (const std::string& word : words) {
    mistakes.attempt([&] {
      const Location location{.source = std::make_shared<const Source>(Source{.text = word}), .length = word.size()};
      const std::size_t equals = word.find('=');
      if (equals == 0 || equals == std::string::npos) {
        throw GraphError(location, "this is not of the form name=value", "leave no space around = or after a comma");
      }
      const std::string name = word.substr(0, equals);
      if (!overrides.emplace(name, read_override_value(word, equals + 1, mistakes)).second) {
        throw GraphError(location, fmt::format("'{}' is set twice", name), "for a list, write name=a,b");
      }
    });
  }
  return overrides;
}

}  // namespace morphflow
