#include "engine/graph/setting.hpp"

#include <charconv>
#include <cmath>
#include <ranges>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace morphflow {
namespace {

using Type = ParamSpec::Type;

GraphError misfit(const Yaml& yaml, const ParamSpec& param, std::string hint = {}) {
  const std::string found = yaml.form == Yaml::Form::scalar ? fmt::format(", not '{}'", yaml.text) : "";
  return {yaml.location, fmt::format("'{}' must be {}{}", param.name, describe_type(param), found), std::move(hint)};
}

const std::string& single(const Yaml& yaml, const ParamSpec& param) {
  if (yaml.form != Yaml::Form::scalar) {
    throw misfit(yaml, param, fmt::format("to sweep it, write `{0}: ${0}, each: {{{0}: [...]}}`", param.name));
  }
  return yaml.text;
}

template <class Number>
Number read_number(const Yaml& yaml, const ParamSpec& param) {
  const std::string& text = single(yaml, param);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto value = static_cast<double>(number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value) ||
      (param.range && (value < param.range->first || value > param.range->second))) {
    throw misfit(yaml, param,
                 std::isalpha(static_cast<unsigned char>(text[0])) != 0
                     ? fmt::format("if that is a param, write ${}", text)
                     : "");
  }
  return number;
}

bool read_flag(const Yaml& yaml, const ParamSpec& param) {
  const auto is = [&](std::string_view word) { return boost::iequals(single(yaml, param), word); };
  if (is("true") || is("yes") || is("on")) {
    return true;
  }
  if (means_false(single(yaml, param))) {
    return false;
  }
  throw misfit(yaml, param);
}

std::string read_text(const Yaml& yaml, const ParamSpec& param) {
  const std::string& text = single(yaml, param);
  if (param.type == Type::path || param.type == Type::paths) {
    return read_path(yaml);
  }
  if (param.choices.empty()) {
    return text;
  }
  const auto found = std::ranges::find_if(param.choices, [&](const auto& word) { return boost::iequals(word, text); });
  if (found == param.choices.end()) {
    throw GraphError(yaml.location, fmt::format("'{}' cannot be '{}'", param.name, text), suggest(text, param.choices));
  }
  return *found;
}

template <class Read>
auto read_list(const Yaml& yaml, const ParamSpec& param, Read read) {
  std::vector<decltype(read(yaml, param))> items;
  for (const Yaml& item : yaml.scalars(fmt::format("'{}'", param.name))) {
    items.push_back(read(item, param));
  }
  return items;
}

Integers read_size(const Yaml& yaml, const ParamSpec& param) {
  Integers sides = read_list(yaml, param, read_number<std::int64_t>);
  if (sides.empty() || sides.size() > 2) {
    throw misfit(yaml, param);
  }
  return {sides.front(), sides.back()};
}

TextsByName read_texts_by_name(const Yaml& yaml, const ParamSpec& param) {
  yaml.expect_map(fmt::format("'{}'", param.name));
  TextsByName texts;
  for (std::size_t i = 0; i < yaml.keys.size(); ++i) {
    texts[yaml.keys[i].text] = read_list(yaml.items[i], param, read_text);
  }
  return texts;
}

std::string_view name_of(Type type) {
  switch (type) {
    case Type::flag:
      return "true or false";
    case Type::integer:
      return "a whole number";
    case Type::number:
      return "a number";
    case Type::text:
      return "text";
    case Type::path:
      return "a path";
    case Type::size:
      return "[width, height]";
    case Type::integers:
      return "one or more whole numbers";
    case Type::numbers:
      return "one or more numbers";
    case Type::texts:
      return "one or more words";
    case Type::paths:
      return "one or more paths";
    case Type::texts_by_name:
      return "{name: one or more values}";
  }
  return {};
}

}  // namespace

bool means_false(std::string_view word) {
  return boost::iequals(word, "false") || boost::iequals(word, "no") || boost::iequals(word, "off");
}

Setting read_setting(const Yaml& yaml, const ParamSpec& param) {
  switch (param.type) {
    case Type::flag:
      return read_flag(yaml, param);
    case Type::integer:
      return read_number<std::int64_t>(yaml, param);
    case Type::number:
      return read_number<double>(yaml, param);
    case Type::text:
    case Type::path:
      return read_text(yaml, param);
    case Type::size:
      return read_size(yaml, param);
    case Type::integers:
      return read_list(yaml, param, read_number<std::int64_t>);
    case Type::numbers:
      return read_list(yaml, param, read_number<double>);
    case Type::texts:
    case Type::paths:
      return read_list(yaml, param, read_text);
    case Type::texts_by_name:
      return read_texts_by_name(yaml, param);
  }
  throw std::logic_error("unknown parameter type");
}

std::filesystem::path read_path(const Yaml& yaml) {
  const std::string& text = yaml.scalar("a path");
  // A shell leaves the tilde of `files=a.csv,~/b.csv` alone.
  if (const char* home = std::getenv("HOME"); home != nullptr && text.starts_with("~/")) {
    return std::filesystem::path(home) / text.substr(2);
  }
  return yaml.location.source->path.parent_path() / text;
}

std::string describe_type(const ParamSpec& param) {
  if (!param.choices.empty()) {
    return fmt::format("{} of {}", param.type == Type::texts ? "any" : "one", fmt::join(param.choices, ", "));
  }
  std::string text(name_of(param.type));
  if (param.range) {
    text += fmt::format(" from {} to {}", param.range->first, param.range->second);
  }
  return text;
}

std::string describe_kinds(const PortSpec& port) {
  return port.kinds.empty() ? "a column or a value"
                            : fmt::to_string(fmt::join(port.kinds | std::views::transform(&Kind::name), " or "));
}

nlohmann::json to_json(const Setting& setting) {
  return std::visit([](const auto& value) { return nlohmann::json(value); }, setting);
}

}  // namespace morphflow
