#include "engine/graph/schema.hpp"

#include <ranges>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/graph/graph.hpp"
#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

using Json = nlohmann::ordered_json;
using Role = NodeSpec::Role;
using Type = ParamSpec::Type;

Json defined(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
Json any_of(Json::array_t forms) { return {{"anyOf", std::move(forms)}}; }
Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json map_of(const Json& item) { return {{"type", "object"}, {"additionalProperties", item}}; }
Json one_or_more(const Json& item) { return any_of({item, list_of(item)}); }
Json or_param(const Json& value) { return any_of({value, defined("param")}); }

// Draft 7 ignores what stands beside a $ref.
Json described(Json schema, const std::string& doc) {
  if (schema.contains("$ref")) {
    schema = {{"allOf", Json::array({schema})}};
  }
  schema["description"] = doc;
  return schema;
}

Json number_of(const ParamSpec& param) {
  Json number{{"type", param.type == Type::number || param.type == Type::numbers ? "number" : "integer"}};
  if (param.range) {
    number["minimum"] = param.range->first;
    number["maximum"] = param.range->second;
  }
  return or_param(number);
}

Json value_of(const ParamSpec& param) {
  Json word = param.choices.empty() ? defined("text") : or_param({{"enum", param.choices}});
  switch (param.type) {
    case Type::flag:
      return defined("flag");
    case Type::integer:
    case Type::number:
      return number_of(param);
    case Type::size:
      return any_of(
          {number_of(param), {{"type", "array"}, {"items", number_of(param)}, {"minItems", 1}, {"maxItems", 2}}});
    case Type::integers:
    case Type::numbers:
      return one_or_more(number_of(param));
    case Type::texts:
    case Type::paths:
      return one_or_more(word);
    case Type::texts_by_name:
      return or_param(map_of(one_or_more(word)));
    default:
      return word;
  }
}

Json value_of(const PortSpec& port, const NodeSpec& spec) {
  if (spec.role == Role::cases) {
    return or_param(map_of(defined("text")));
  }
  return port.takes_many ? one_or_more(defined("text")) : defined("text");
}

Json node_of(const NodeSpec& spec) {
  Json keys{{"type", {{"description", spec.doc}}}};
  Texts required;
  for (const PortSpec& port : spec.ports) {
    keys[port.name] = described(value_of(port, spec), fmt::format("{} Takes {}.", port.doc, describe_kinds(port)));
    if (port.is_required) {
      required.push_back(port.name);
    }
  }
  for (const ParamSpec& param : spec.params) {
    keys[param.name] = described(value_of(param), fmt::format("{} It is {}.", param.doc, describe_type(param)));
    if (param.fallback) {
      keys[param.name]["default"] = to_json(*param.fallback);
    } else {
      required.push_back(param.name);
    }
  }
  for (const std::string& key : spec.keys()) {
    keys.emplace(key, defined(key));
  }
  return {{"description", spec.doc},
          {"properties", keys},
          {"required", required},
          {"additionalProperties", spec.role == Role::subgraph}};
}

Json common_definitions() {
  const Json name{{"pattern", "^[A-Za-z0-9_-]+$"}};
  const Json whole = or_param({{"type", "integer"}});
  const Json range{{"type", "object"},
                   {"properties", {{"from", whole}, {"to", whole}, {"step", whole}}},
                   {"required", Texts{"from", "to", "step"}},
                   {"additionalProperties", false}};
  Json axes = map_of(any_of({defined("text"), {{"type", "array"}, {"minItems", 1}}, range}));
  axes["propertyNames"] = name;
  return {{"name", name},
          {"param", {{"type", "string"}, {"pattern", R"(\$[A-Za-z0-9_])"}}},
          {"text", {{"type", Texts{"string", "number", "boolean"}}}},
          {"flag",
           any_of({{{"type", "boolean"}}, {{"type", "string"}, {"pattern", "^(yes|no|on|off)$"}}, defined("param")})},
          {"each", described(or_param(axes), "Axes to sweep. Each is a list of values, for which $AXIS stands.")},
          {"over", described(one_or_more(defined("text")), "The axes to gather into one instance.")},
          {"when", described(one_or_more(defined("text")), "It is left out if this is empty, false, no or none.")},
          {"cache", described(defined("flag"), "Whether each row's result is stored.")}};
}

}  // namespace

Json graph_schema() {
  Json definitions = common_definitions();
  Json types = Json::array();
  Json rules = Json::array();
  for (const auto& [type, spec] : node_types()) {
    if (spec.role != Role::fitted) {
      definitions["node-" + type] = node_of(spec);
      types.push_back({{"const", type}, {"description", spec.doc}});
      rules.push_back({{"if", {{"properties", {{"type", {{"const", type}}}}}, {"required", Texts{"type"}}}},
                       {"then", defined("node-" + type)}});
    }
  }
  types.push_back(defined("param"));
  Json nodes = map_of(
      {{"type", "object"}, {"required", Texts{"type"}}, {"properties", {{"type", any_of(types)}}}, {"allOf", rules}});
  nodes["propertyNames"] = defined("name");
  nodes["minProperties"] = 1;
  const Json params{{"type", Texts{"object", "null"}}, {"propertyNames", {{"pattern", "^[A-Za-z0-9_]+$"}}}};
  return {{"$schema", "http://json-schema.org/draft-07/schema#"},
          {"title", "A morphflow graph"},
          {"type", "object"},
          {"properties",
           {{"params", described(params, "What $NAME stands for. One without a default must be given.")},
            {"nodes", described(nodes, "The nodes by name, in any order.")},
            {"output", described(defined("text"), "The node that this file stands for as a subgraph.")}}},
          {"required", Texts{"nodes"}},
          {"additionalProperties", false},
          {"definitions", definitions}};
}

}  // namespace morphflow
