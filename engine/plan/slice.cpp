#include "engine/plan/slice.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

bool names_files(const ParamSpec& param) {
  return param.type == ParamSpec::Type::path || param.type == ParamSpec::Type::paths;
}

// A slice may have come from anywhere, so this holds for one that is read as for one that is made.
void expect_self_contained(const std::string& name, const nlohmann::json& node) {
  using enum NodeSpec::Role;
  const auto found = node_types().find(node.at("type").get<std::string>());
  if (found == node_types().end()) {
    throw InputError("'{}' is of the type {}, which this version lacks", name, node.at("type").dump());
  }
  const NodeSpec& spec = found->second;
  if (spec.runs_commands) {
    throw InputError("'{}' runs a command, and what is saved must never run code", name);
  }
  if (spec.role != map && spec.role != fit_and_map && spec.role != fitted) {
    throw InputError("'{}' is neither a map nor a value", name);
  }
  for (const ParamSpec& param : spec.params) {
    if (names_files(param) && node.contains(param.name) && !node[param.name].empty()) {
      throw InputError("'{}' needs the file that its `{}` names, and what is saved must need none", name, param.name);
    }
  }
}

class Slicer {
 public:
  Slicer(const Column& last, const ValueSource& value_of) : last_(last), value_of_(value_of) {}

  Slice slice() {
    add(last_);
    // The text will be read as a graph, where a lone $ starts a name.
    return {.nodes = boost::replace_all_copy(nodes_.dump(), "$", "$$"), .fitted = std::move(fitted_)};
  }

 private:
  // Returns the work's name in the slice, and whether it has just been given.
  std::pair<std::string, bool> name_of(const Work& work) {
    const std::string fresh = fmt::format("{}-{}", boost::replace_all_copy(work.name(), ".", "-"), names_.size());
    const auto [found, is_new] = names_.try_emplace(&work, &work == &last_ ? std::string(Slice::output) : fresh);
    return {found->second, is_new};
  }

  std::string add(const Column& column) {
    if (column.spec().role == NodeSpec::Role::source) {
      return std::string(Slice::input);
    }
    if (&column != &last_ && dynamic_cast<const BatchMapNode&>(*column.node).augments()) {
      return add(column.wires.front());
    }
    const auto [name, is_new] = name_of(column);
    if (is_new) {
      nlohmann::json node{{"type", column.spec().type}};
      for (const ParamSpec& param : column.spec().params) {
        if (param.in_key || names_files(param)) {
          node[param.name] = to_json(column.variant->settings.at(param.name));
        }
      }
      expect_self_contained(column.name(), node);
      for (const Wire& wire : column.wires) {
        if (wire.source() == nullptr) {
          throw InputError(
              "'{}' treats some rows otherwise than others, and new rows are not among them; leave out `{}`",
              column.name(), wire.port->name);
        }
        node[wire.port->name].push_back(add(wire));
        if (wire.port->reads_parents) {
          node[rows_port] = Slice::input;
        }
      }
      nodes_[name] = std::move(node);
    }
    return name;
  }

  std::string add(const Wire& wire) { return wire.fit != nullptr ? add(*wire.fit) : add(*wire.column); }

  std::string add(const Fit& fit) {
    const auto [name, is_new] = name_of(fit);
    if (is_new) {
      const std::string like =
          fit.given != nullptr ? std::get<std::string>(fit.variant->settings.at("like")) : fit.spec().type;
      nodes_[name] = {{"type", "fitted"}, {"like", like}};
      FittedValue& fitted = fitted_[name] = {.value = value_of_(fit), .layout = fit.layout};
      for (const Training& training : trainings_behind({.fit = &fit})) {
        training.rows != nullptr ? fitted.footprint.add(*training.rows) : fitted.footprint.merge(*training.footprint);
      }
    }
    return name;
  }

  const Column& last_;
  const ValueSource& value_of_;
  nlohmann::json nodes_ = nlohmann::json::object();
  std::map<std::string, FittedValue> fitted_;
  std::map<const Work*, std::string> names_;
};

}  // namespace

Graph Slice::graph(const nlohmann::json& more) const {
  nlohmann::json all = nlohmann::json::parse(nodes);
  for (const auto& [name, node] : all.items()) {
    expect_self_contained(name, node);
  }
  all.update(more);
  return Graph::parse({.path = "slice", .text = nlohmann::json{{"nodes", all}}.dump(1)});
}

Slice slice_at(const Column& column, const ValueSource& value_of) { return Slicer(column, value_of).slice(); }

}  // namespace morphflow
