#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/diagnostic.hpp"

namespace morphflow {

// A YAML document in which every node knows its place. Scalars stay text, so `010` is what the user wrote.
struct Yaml {
  static constexpr std::size_t max_bytes = std::size_t{1} << 20U;
  static constexpr std::size_t max_depth = 32;
  static constexpr std::size_t max_nodes = 200'000;

  enum class Form : std::uint8_t { null, scalar, list, map };

  Form form = Form::null;
  Location location{};
  std::string text{};
  // A map's keys, each beside its item.
  std::vector<Yaml> keys{};
  std::vector<Yaml> items{};

  // Resolves aliases and `<<`. A repeated key or a second document is added to `mistakes`. Throws GraphError for bad
  // syntax, an unclosed quote or a tree past the limits.
  static Yaml parse(const std::shared_ptr<const Source>& source, Mistakes& mistakes);

  [[nodiscard]] const Yaml* find(std::string_view key) const;
  // The number of nodes in the tree.
  [[nodiscard]] std::size_t size() const;
  // On one line, as `[a, b]`.
  [[nodiscard]] std::string flow_text() const;

  // These throw GraphError if the node has another form. `what` names it in the message.
  [[nodiscard]] const std::string& scalar(std::string_view what) const;
  void expect_map(std::string_view what) const;
  // The items of a list; a lone scalar is a list of one, and null a list of none.
  [[nodiscard]] std::vector<Yaml> scalars(std::string_view what) const;
};

}  // namespace morphflow
