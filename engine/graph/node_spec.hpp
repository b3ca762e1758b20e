#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/graph/node.hpp"

// What the engine knows of a node type. Checking, the reference and the cache key all come from it.
namespace morphflow {

enum class Flow : std::uint8_t { rows, column, value };

// The type of what a port carries. Node libraries define their own, as `Kind{"image", Flow::column}`.
struct Kind {
  std::string_view name = "rows";
  Flow flow = Flow::rows;

  bool operator==(const Kind&) const = default;
};

using Texts = std::vector<std::string>;
using Integers = std::vector<std::int64_t>;
using Numbers = std::vector<double>;
using TextsByName = std::map<std::string, Texts>;
// A parameter's checked value. A path is text that has been resolved against the file that gave it.
using Setting = std::variant<bool, std::int64_t, double, std::string, Integers, Numbers, Texts, TextsByName>;

struct ParamSpec {
  enum class Type : std::uint8_t {
    flag,
    integer,
    number,
    text,
    path,
    size,
    integers,
    numbers,
    texts,
    paths,
    texts_by_name
  };

  std::string name{};
  std::string doc{};
  Type type = Type::text;
  std::function<void(Node&, const Setting&)> assign{};
  std::optional<Setting> fallback{};
  std::optional<std::pair<double, double>> range{};
  Texts choices{};
  bool in_key = true;
  bool is_axis = false;

  ParamSpec& between(double low, double high) {
    range = {low, high};
    return *this;
  }
  ParamSpec& one_of(Texts allowed) {
    choices = std::move(allowed);
    return *this;
  }
  ParamSpec& or_default(Setting setting) {
    fallback = std::move(setting);
    return *this;
  }
  // For a parameter that only chooses rows or finds files: it changes no row's result.
  ParamSpec& outside_key() {
    in_key = false;
    return *this;
  }
  // Its value is the name of an axis that the node makes from the data.
  ParamSpec& names_axis() {
    is_axis = true;
    return *this;
  }
};

struct PortSpec {
  std::string name{};
  std::string doc{};
  // Any column or value if empty. Kind{} takes the rows of whatever has some.
  std::vector<Kind> kinds{};
  std::function<void(Node&, std::vector<Input>)> connect{};
  bool takes_many = false;
  bool is_required = true;
  bool is_held_out = false;
  bool reads_parents = false;
  bool has_other_rows = false;

  PortSpec& optional() {
    is_required = false;
    return *this;
  }
  // Refuses a row that shares a person or an original with anything that was fitted upstream of the port.
  PortSpec& held_out() {
    is_held_out = true;
    return *this;
  }
  // The column is read at the parents of the node's rows.
  PortSpec& of_parents() {
    reads_parents = true;
    return *this;
  }
  // Its rows are a second set at which the node reads its columns, so `rows` does not narrow them.
  PortSpec& beside_rows() {
    has_other_rows = true;
    return *this;
  }
  [[nodiscard]] bool takes_rows() const { return kinds == std::vector{Kind{}}; }
};

struct NodeSpec {
  // The last three are built into the graph language.
  enum class Role : std::uint8_t { rows, source, map, fit, fit_and_map, output, cases, subgraph, fitted };

  std::string type{};
  std::string doc{};
  std::string example{};
  Role role = Role::map;
  int version = 1;
  std::vector<PortSpec> ports{};
  std::vector<ParamSpec> params{};
  // That of its first input if unset.
  std::optional<Kind> kind{};
  // Or else the graph chooses one of these, by the parameter `gives`.
  std::vector<Kind> kind_choices{};
  // The sets of rows that it makes, if more than one.
  Texts outputs{};
  Dependencies dependencies{};
  bool is_cached = true;
  bool takes_turns = false;
  bool runs_commands = false;
  std::function<std::unique_ptr<Node>()> create{};
  std::function<std::unique_ptr<Node>(const Node&)> copy{};

  [[nodiscard]] const PortSpec* port(std::string_view name) const;
  [[nodiscard]] const ParamSpec* param(std::string_view name) const;
  // What a node of this type may set besides `type`.
  [[nodiscard]] Texts keys() const;
  [[nodiscard]] bool maps() const { return role == Role::source || role == Role::map || role == Role::fit_and_map; }
  // The kind of value that it fits, if it does.
  [[nodiscard]] std::optional<Kind> fitted_kind() const;
};

// The port that every map, fit and output has, to narrow the rows of its columns.
inline constexpr std::string_view rows_port = "rows";

// Where a node that fits and maps gets its own value. If a graph connects it, as a slice does, nothing is fitted.
inline constexpr std::string_view fitted_port = "fitted";

inline constexpr std::string_view gives_param = "gives";

// Every node type in the program, by name.
const std::map<std::string, NodeSpec, std::less<>>& node_types();
void add_node_type(NodeSpec spec);

}  // namespace morphflow
