#include "engine/data/row.hpp"

#include <algorithm>
#include <system_error>

#include <fmt/ranges.h>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"

namespace morphflow {

const std::string& Attributes::operator[](std::string_view name) const {
  static const std::string none;
  // Few names share their length and first letter, and comparing those needs no call.
  const auto found = std::ranges::find_if(items_, [&](const Item& item) {
    return item.first.size() == name.size() && (name.empty() || item.first.front() == name.front()) &&
           item.first == name;
  });
  return found == items_.end() ? none : found->second;
}

bool Attributes::contains(std::string_view name) const {
  return std::ranges::find(items_, name, &Item::first) != items_.end();
}

void Attributes::set(std::string_view name, std::string value) {
  const auto found = std::ranges::find(items_, name, &Item::first);
  if (found == items_.end()) {
    items_.emplace_back(name, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

void Attributes::erase(std::string_view name) {
  std::erase_if(items_, [&](const Item& item) { return item.first == name; });
}

std::string Attributes::text() const {
  std::string text;
  for (const auto& [name, value] : items_) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

std::string RowFile::read() const {
  if (!problem.empty()) {
    throw RunError("cannot read {}: {}", path.string(), problem);
  }
  try {
    std::string bytes = read_file(path, max_bytes);
    if (Digest::of(bytes) != digest) {
      throw RunError("{} changed during the run", path.string());
    }
    return bytes;
  } catch (const std::system_error& error) {
    throw RunError("cannot read {}: {}", path.string(), error.code().message());
  }
}

Row Row::child_of(Rows parents, const Digest& recipe) {
  Row child;
  Hasher id;
  id.add(recipe);
  for (const RowPtr& parent : parents) {
    id.add(parent->id);
    for (const Person& person : parent->people) {
      if (std::ranges::find(child.people, person) == child.people.end()) {
        child.people.push_back(person);
      }
    }
    if (child.failure.empty() && !parent->failure.empty()) {
      child.failure = fmt::format("{}: {}", parent->name(), parent->failure);
    }
  }
  child.id = id.digest();
  child.parents = std::move(parents);
  return child;
}

const RowFile* Row::file(std::string_view attribute) const {
  const auto found = std::ranges::find(files, attribute, &RowFile::attribute);
  return found == files.end() ? nullptr : &*found;
}

Rows parents_of(const Rows& rows) {
  Rows parents;
  for (const RowPtr& row : rows) {
    parents.append_range(row->parents);
  }
  return parents;
}

std::string Row::name() const {
  const std::string& path = attributes["path"];
  return path.empty() ? "row " + id.hex().substr(0, 8) : path;
}

Rows share_rows(std::vector<Row> rows) {
  Rows shared;
  shared.reserve(rows.size());
  for (Row& row : rows) {
    shared.push_back(std::make_shared<const Row>(std::move(row)));
  }
  return shared;
}

void Reads::merge(const Reads& other) {
  attributes.insert(other.attributes.begin(), other.attributes.end());
  files.insert(other.files.begin(), other.files.end());
}

Digest Reads::address_of(const Row& row) const {
  if (attributes.empty() && files.empty()) {
    return row.id;
  }
  Hasher address;
  address.add(row.id);
  for (const std::string& attribute : attributes) {
    address.add(row[attribute]);
  }
  for (const std::string& attribute : files) {
    const RowFile* file = row.file(attribute);
    address.add(file == nullptr ? Digest{} : file->digest);
  }
  for (const RowPtr& parent : row.parents) {
    address.add(address_of(*parent));
  }
  return address.digest();
}

}  // namespace morphflow
