#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/data/digest.hpp"
#include "engine/data/tensor.hpp"

namespace morphflow {

// A rectangle in a picture, as shares of its width and height.
struct Region {
  float left = 0;
  float top = 0;
  float width = 1;
  float height = 1;
};

// What one index of a column's first dimension stands for: a feature, a band.
struct Entry {
  std::string name;
  std::optional<Region> region{};
};

// What every row of a column looks like. It is known before anything runs, but for entries that wait for a value.
struct Layout {
  // A dimension that differs from row to row.
  static constexpr std::size_t varies = 0;

  Element element = Element::float32;
  Shape shape{};
  // Null while the entries wait for a value, or if they have no names.
  std::shared_ptr<const std::vector<Entry>> entries{};
  // Facts that nodes tell one another. They pass down a chain of maps by themselves.
  std::set<std::string> marks{};

  // One float per entry.
  static Layout features(std::vector<Entry> entries);

  [[nodiscard]] Layout with_entries(std::vector<Entry> named) const;
  [[nodiscard]] bool is_fixed() const;
  [[nodiscard]] bool admits(const Tensor& tensor) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Digest names_digest() const;
  // "48 x 160 x 160", with "any" for a dimension that varies.
  [[nodiscard]] std::string shape_text() const;
};

}  // namespace morphflow
