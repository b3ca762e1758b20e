#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <filesystem>
#include <type_traits>

#include "engine/graph/node_spec.hpp"

// The one header that a node's file needs. A node says what it is in `static void declare(Declaration<Self>&)`, and
// joins the program with `const Registration<Self> registration("type");`.
namespace morphflow {

// Width and height.
using Size = std::array<int, 2>;

namespace detail {

template <class T>
consteval ParamSpec::Type param_type() {
  using enum ParamSpec::Type;
  if constexpr (std::same_as<T, bool>) {
    return flag;
  } else if constexpr (std::integral<T>) {
    return integer;
  } else if constexpr (std::floating_point<T>) {
    return number;
  } else if constexpr (std::same_as<T, std::string>) {
    return text;
  } else if constexpr (std::same_as<T, std::filesystem::path>) {
    return path;
  } else if constexpr (std::same_as<T, Size>) {
    return size;
  } else if constexpr (std::same_as<T, std::vector<int>>) {
    return integers;
  } else if constexpr (std::same_as<T, Numbers>) {
    return numbers;
  } else if constexpr (std::same_as<T, Texts>) {
    return texts;
  } else if constexpr (std::same_as<T, std::vector<std::filesystem::path>>) {
    return paths;
  } else {
    static_assert(std::same_as<T, TextsByName>, "a parameter cannot have this type");
    return texts_by_name;
  }
}

template <class T>
T param_value(const Setting& setting) {
  using enum ParamSpec::Type;
  constexpr ParamSpec::Type type = param_type<T>();
  if constexpr (type == integer) {
    return static_cast<T>(std::get<std::int64_t>(setting));
  } else if constexpr (type == number) {
    return static_cast<T>(std::get<double>(setting));
  } else if constexpr (type == path) {
    return std::get<std::string>(setting);
  } else if constexpr (type == size) {
    const auto& sides = std::get<Integers>(setting);
    return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
  } else if constexpr (type == integers || type == paths) {
    const auto& items = std::get<std::conditional_t<type == paths, Texts, Integers>>(setting);
    return {std::from_range, items};
  } else {
    return std::get<T>(setting);
  }
}

}  // namespace detail

// NOLINTBEGIN(performance-unnecessary-value-param): it misses moves in templates
template <class N>
class Declaration {
 public:
  explicit Declaration(NodeSpec& spec) : spec_(spec) {}

  void describe(std::string doc, std::string example) {
    spec_.doc = std::move(doc);
    spec_.example = std::move(example);
  }

  // Raise it whenever the same parameters and inputs come to give another result.
  void version(int version) { spec_.version = version; }

  // The member is an Input, or a vector of them for a port that takes a list and gathers the axes named by `over`.
  template <class Member, class Owner>
  PortSpec& input(std::string name, Member Owner::* member, std::vector<Kind> kinds, std::string doc) {
    constexpr bool many = std::same_as<Member, std::vector<Input>>;
    const auto connect = [member](Node& node, std::vector<Input> inputs) {
      if constexpr (many) {
        self(node).*member = std::move(inputs);
      } else {
        self(node).*member = std::move(inputs.front());
      }
    };
    return spec_.ports.emplace_back(PortSpec{.name = std::move(name),
                                             .doc = std::move(doc),
                                             .kinds = std::move(kinds),
                                             .connect = connect,
                                             .takes_many = many});
  }

  // A port that wants only the rows of what it is given.
  PortSpec& rows(std::string name, Input N::* member, std::string doc) {
    return input(std::move(name), member, {Kind{}}, std::move(doc));
  }

  // For a node that is both a fit and a map: where the map finds what was fitted.
  void own_value(Input N::* member, Kind kind) {
    input(std::string(fitted_port), member, {kind}, "A value to use in place of fitting one.").optional();
  }

  template <class T, class Owner>
  ParamSpec& param(std::string name, T Owner::* member, std::string doc) {
    const auto assign = [member](Node& node, const Setting& setting) {
      self(node).*member = detail::param_value<T>(setting);
    };
    return spec_.params.emplace_back(
        ParamSpec{.name = std::move(name), .doc = std::move(doc), .type = detail::param_type<T>(), .assign = assign});
  }

  // A parameter whose words stand for values. The first is the default.
  template <class T, class Owner>
  ParamSpec& choice(std::string name, T Owner::* member, std::vector<std::pair<std::string, T>> words,
                    std::string doc) {
    const auto assign = [member, words](Node& node, const Setting& setting) {
      self(node).*member =
          std::ranges::find(words, std::get<std::string>(setting), &std::pair<std::string, T>::first)->second;
    };
    const auto choices = std::views::keys(words);
    return spec_.params.emplace_back(ParamSpec{.name = std::move(name),
                                               .doc = std::move(doc),
                                               .assign = assign,
                                               .fallback = choices.front(),
                                               .choices = {std::from_range, choices}});
  }

  // Without this, a node gives the kind of its first input.
  void gives(Kind kind) { spec_.kind = kind; }
  // Lets the graph choose. The first is the default.
  void gives_one_of(Kind N::* member, std::vector<Kind> kinds, std::string doc) {
    std::vector<std::pair<std::string, Kind>> words;
    std::ranges::for_each(kinds, [&](const Kind& kind) { words.emplace_back(kind.name, kind); });
    choice(std::string(gives_param), member, std::move(words), std::move(doc));
    spec_.kind_choices = std::move(kinds);
  }
  void outputs(Texts names) { spec_.outputs = std::move(names); }

  void reads(std::string attribute) { spec_.dependencies.reads.attributes.insert(std::move(attribute)); }
  void reads_file(std::string attribute) { spec_.dependencies.reads.files.insert(std::move(attribute)); }
  void uses_library(const std::string& name, std::string version) {
    spec_.dependencies.facts[name] = std::move(version);
  }

  // For a column that is cheap or large. A graph can still say `cache: true`.
  void not_cached() { spec_.is_cached = false; }

  // For a fit that fills the machine by itself. No two such fits run at once.
  void takes_turns() { spec_.takes_turns = true; }

  // For a node that starts whatever program its parameters name. It cannot be part of a slice.
  void runs_commands() { spec_.runs_commands = true; }

 private:
  static N& self(Node& node) { return dynamic_cast<N&>(node); }

  NodeSpec& spec_;
};

// NOLINTEND(performance-unnecessary-value-param)

template <class N>
class Registration {
 public:
  explicit Registration(const char* type) noexcept {
    NodeSpec spec{.type = type, .role = role()};
    spec.create = [] { return std::make_unique<N>(); };
    spec.copy = [](const Node& node) { return std::make_unique<N>(dynamic_cast<const N&>(node)); };
    Declaration<N> declaration(spec);
    N::declare(declaration);
    add_node_type(std::move(spec));
  }

 private:
  static consteval NodeSpec::Role role() {
    using enum NodeSpec::Role;
    if constexpr (std::derived_from<N, RowsNode>) {
      return std::derived_from<N, BatchMapNode> ? source : rows;
    } else if constexpr (std::derived_from<N, BatchMapNode>) {
      return std::derived_from<N, FitNode> ? fit_and_map : map;
    } else if constexpr (std::derived_from<N, FitNode>) {
      return fit;
    } else {
      static_assert(std::derived_from<N, OutputNode>, "a node makes rows, maps, fits or writes");
      return output;
    }
  }
};

}  // namespace morphflow
