#include "engine/graph/node_text.hpp"

#include <algorithm>
#include <ranges>

#include <boost/algorithm/string/predicate.hpp>

#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;
using Point = YamlByName;

bool is_yes(const Yaml& word) {
  return !word.text.empty() && !means_false(word.text) && !boost::iequals(word.text, "none");
}

class NodeReader {
 public:
  NodeReader(const NodeText& text, Mistakes& mistakes)
      : text_(text), mistakes_(mistakes), node_{.name = text.name, .location = text.location} {}

  GraphNode read() {
    bool is_sound = mistakes_.attempt([&] { read_type(); });
    if (is_sound) {
      is_sound = check_keys();
      for (const PortSpec& port : node_.spec->ports) {
        is_sound &= mistakes_.attempt([&] { read_port(port); });
      }
      is_sound &= mistakes_.attempt([&] { read_options(); });
      is_sound &= mistakes_.attempt([&] { read_variants(); });
    }
    if (!is_sound) {
      node_.variants.clear();
    }
    return std::move(node_);
  }

 private:
  [[nodiscard]] Yaml value_of(std::string_view key, const Point& point = {}) const {
    const Yaml* written = text_.body.find(key);
    return written == nullptr ? Yaml{} : text_.variables->substitute(*written, point);
  }

  [[nodiscard]] GraphError lacks(const std::string& key, const std::string& doc) const {
    return {node_.location, fmt::format("{} needs '{}'", node_.spec->type, key),
            fmt::format("add `{}:`. {}", key, doc)};
  }

  void read_type() {
    if (text_.body.form != Yaml::Form::map) {
      throw GraphError(node_.location, fmt::format("'{}' is not a node", node_.name),
                       "write `name: {type: ..., in: ...}`");
    }
    const Yaml type = value_of("type");
    if (type.form == Yaml::Form::null) {
      const auto& keys = text_.body.keys;
      if (const auto key = std::ranges::find_if(keys, [](const Yaml& it) { return it.text.starts_with("type:"); });
          key != keys.end()) {
        throw GraphError(key->location, fmt::format("'{}' has no type", node_.name), "put a space after the colon");
      }
      throw GraphError(node_.location, fmt::format("'{}' has no type", node_.name),
                       "`morphflow nodes` lists the types");
    }
    const auto found = node_types().find(type.scalar("a type"));
    if (found == node_types().end()) {
      const auto types = std::views::keys(node_types());
      throw GraphError(type.location, fmt::format("there is no node type '{}'", type.text),
                       suggest(type.text, {std::from_range, types}));
    }
    if (found->second.role == Role::subgraph) {
      throw GraphError(type.location, "the type 'subgraph' cannot come from a param");
    }
    node_.spec = &found->second;
  }

  bool check_keys() {
    const NodeSpec& spec = *node_.spec;
    const Texts known = spec.keys();
    bool are_known = true;
    for (const auto [key, value] : std::views::zip(text_.body.keys, text_.body.items)) {
      if (key.text == "type" || std::ranges::contains(known, key.text)) {
        continue;
      }
      are_known = false;
      std::string hint = suggest(key.text, known);
      if (key.text.contains(':')) {
        hint = "put a space after the colon";
      } else if (value.form == Yaml::Form::null) {
        hint = "if this goes with the value before it, write the two as [a, b]";
      }
      mistakes_.add({key.location, fmt::format("{} has no parameter '{}'", spec.type, key.text), hint});
    }
    return are_known;
  }

  void read_port(const PortSpec& port) {
    const Yaml given = value_of(port.name);
    const std::string what = fmt::format("'{}'", port.name);
    const bool is_labelled = node_.spec->role == Role::cases && given.form != Yaml::Form::null;
    if (is_labelled) {
      given.expect_map(what);
    }
    const std::vector<Yaml> names = is_labelled ? given.items : given.scalars(what);
    if (names.empty() && port.is_required) {
      throw lacks(port.name, port.doc);
    }
    if (names.size() > 1 && !port.takes_many) {
      throw GraphError(given.location, fmt::format("{} takes one input", what), "to run on each, use a `cases` node");
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
      node_.inputs.push_back({.port = port.name,
                              .node = names[i].scalar("an input"),
                              .label = is_labelled ? given.keys[i].text : "",
                              .location = names[i].location});
    }
  }

  void read_options() {
    node_.over = value_of("over").scalars("'over'");
    const std::vector<Yaml> when = value_of("when").scalars("'when'");
    node_.is_target = text_.body.find("when") == nullptr || std::ranges::any_of(when, is_yes);
    const Yaml cache = value_of("cache");
    node_.is_cached = cache.form == Yaml::Form::null
                          ? node_.spec->is_cached
                          : std::get<bool>(read_setting(cache, {.name = "cache", .type = ParamSpec::Type::flag}));
  }

  // The values of one axis, as a list or as {from, to, step}.
  static std::vector<Yaml> axis_values(const Yaml& axis, const Yaml& given) {
    std::vector<Yaml> values = given.form == Yaml::Form::map ? count_through(given) : given.items;
    if (given.form == Yaml::Form::scalar) {
      values = {given};
    }
    if (values.empty()) {
      throw GraphError(axis.location, fmt::format("the axis '{}' has no values", axis.text), "list them, as [1, 2]");
    }
    std::set<std::string> seen;
    for (Yaml& value : values) {
      // A list, such as a size, is labelled 160x160.
      for (const Yaml& part : value.form == Yaml::Form::scalar ? std::vector<Yaml>() : value.scalars("an axis value")) {
        value.text += (value.text.empty() ? "" : "x") + part.text;
      }
      if (!seen.insert(value.text).second) {
        throw GraphError(value.location, fmt::format("the axis '{}' has '{}' twice", axis.text, value.text),
                         "remove one");
      }
    }
    return values;
  }

  static std::vector<Yaml> count_through(const Yaml& range) {
    if (range.keys.size() != 3 || range.find("from") == nullptr || range.find("to") == nullptr ||
        range.find("step") == nullptr) {
      throw GraphError(range.location, "an axis is a list, or {from: A, to: B, step: C}");
    }
    const auto number = [&](const char* key, double least) {
      ParamSpec param{.name = key, .type = ParamSpec::Type::integer};
      return std::get<std::int64_t>(read_setting(*range.find(key), param.between(least, 1e9)));
    };
    std::vector<Yaml> values;
    const std::int64_t last = number("to", 0);
    const std::int64_t step = number("step", 1);
    for (std::int64_t value = number("from", 0); value <= last && values.size() <= max_sweep_points; value += step) {
      values.push_back({.form = Yaml::Form::scalar, .location = range.location, .text = std::to_string(value)});
    }
    return values;
  }

  void read_variants() {
    const Yaml each = value_of("each");
    if (each.form != Yaml::Form::null) {
      each.expect_map("'each'");
    }
    std::vector<std::vector<Yaml>> values;
    std::size_t points = 1;
    const std::set<std::string> used = names_used_in(text_.body);
    std::ranges::for_each(each.keys, [&](const Yaml& axis) { node_.axes.insert(axis.text); });
    for (std::size_t i = 0; i < each.keys.size(); ++i) {
      check_name(each.keys[i]);
      points *= values.emplace_back(axis_values(each.keys[i], each.items[i])).size();
      if (points > max_sweep_points) {
        throw GraphError(each.location, fmt::format("a sweep may have at most {} points", max_sweep_points),
                         "take fewer values, or larger steps");
      }
      if (values.back().size() > 1 && !used.contains(each.keys[i].text)) {
        throw GraphError(each.keys[i].location, fmt::format("nothing in this node uses ${}", each.keys[i].text),
                         fmt::format("set a parameter to ${}", each.keys[i].text));
      }
    }
    for (std::size_t index = 0; index < points; ++index) {
      Point point;
      Coordinates coordinates;
      std::size_t stride = points;
      for (std::size_t axis = 0; axis < values.size(); ++axis) {
        stride /= values[axis].size();
        const Yaml& value = point[each.keys[axis].text] = values[axis][index / stride % values[axis].size()];
        coordinates.set(each.keys[axis].text, value.text);
      }
      add_variant(std::move(coordinates), point);
    }
  }

  void add_variant(Coordinates coordinates, const Point& point) {
    Variant variant{.coordinates = std::move(coordinates)};
    bool is_whole = true;
    for (const ParamSpec& param : node_.spec->params) {
      is_whole &= mistakes_.attempt([&] { read_param(param, value_of(param.name, point), variant); });
    }
    if (!is_whole) {
      throw GraphError::echo();
    }
    node_.variants.push_back(std::move(variant));
  }

  void read_param(const ParamSpec& param, const Yaml& given, Variant& variant) {
    if (given.form != Yaml::Form::null) {
      variant.settings[param.name] = read_setting(given, param);
      variant.locations[param.name] = given.location;
      if (param.is_axis) {
        check_name(given);
      }
    } else if (param.type == ParamSpec::Type::path && param.fallback == Setting(".")) {
      variant.settings[param.name] = (node_.location.source->path.parent_path() / ".").string();
    } else if (param.fallback) {
      variant.settings[param.name] = *param.fallback;
    } else {
      throw lacks(param.name, param.doc);
    }
    if (param.is_axis) {
      node_.axes.insert(std::get<std::string>(variant.settings[param.name]));
    }
  }

  const NodeText& text_;
  Mistakes& mistakes_;
  GraphNode node_;
};

}  // namespace

GraphNode read_node(const NodeText& text, Mistakes& mistakes) { return NodeReader(text, mistakes).read(); }

}  // namespace morphflow
