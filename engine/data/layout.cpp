#include "engine/data/layout.hpp"

#include <algorithm>

#include <fmt/ranges.h>

namespace morphflow {

Layout Layout::features(std::vector<Entry> entries) {
  const Layout unnamed{.shape = {entries.size()}};
  return unnamed.with_entries(std::move(entries));
}

Layout Layout::with_entries(std::vector<Entry> named) const {
  Layout layout = *this;
  layout.entries = std::make_shared<const std::vector<Entry>>(std::move(named));
  return layout;
}

bool Layout::is_fixed() const { return std::ranges::find(shape, varies) == shape.end(); }

bool Layout::admits(const Tensor& tensor) const {
  const auto fits = [](std::size_t wanted, std::size_t found) { return wanted == varies || wanted == found; };
  return tensor.element() == element && std::ranges::equal(shape, tensor.shape(), fits);
}

std::vector<std::string> Layout::names() const {
  std::vector<std::string> names;
  if (entries) {
    std::ranges::transform(*entries, std::back_inserter(names), &Entry::name);
  }
  return names;
}

Digest Layout::names_digest() const {
  Hasher hasher;
  if (entries) {
    std::ranges::for_each(*entries, [&](const Entry& entry) { hasher.add(entry.name); });
  }
  return hasher.digest();
}

std::string Layout::shape_text() const {
  const auto text = [](std::size_t length) { return length == varies ? "any" : std::to_string(length); };
  return fmt::to_string(fmt::join(shape | std::views::transform(text), " x "));
}

}  // namespace morphflow
