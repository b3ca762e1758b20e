#pragma once

#include <compare>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/data/digest.hpp"

namespace morphflow {

// Named text in a fixed order: a row's attributes, or an instance's place on the sweep axes.
class Attributes {
 public:
  using Item = std::pair<std::string, std::string>;

  Attributes() = default;
  Attributes(std::initializer_list<Item> items) : items_(items) {}

  // Empty if there is none of that name.
  [[nodiscard]] const std::string& operator[](std::string_view name) const;
  [[nodiscard]] bool contains(std::string_view name) const;
  void set(std::string_view name, std::string value);
  void erase(std::string_view name);

  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  // "method=tree, k=100"
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Attributes&) const = default;

 private:
  std::vector<Item> items_;
};

using Coordinates = Attributes;

// Equal subjects are one person unless both state different populations.
struct Person {
  std::string subject;
  std::string population{};

  auto operator<=>(const Person&) const = default;
};

// A file that a row refers to, with the digest that it had when the run was planned.
struct RowFile {
  static constexpr std::size_t max_bytes = std::size_t{512} << 20U;

  std::string attribute{};
  std::filesystem::path path{};
  Digest digest{};
  // Why it could not be read, if so.
  std::string problem{};

  // Throws RunError if the file cannot be read or no longer has its digest.
  [[nodiscard]] std::string read() const;
};

// What the node that made a row must remember about it. The row's id has to cover all of it.
struct Origin {
  virtual ~Origin() = default;
};

struct Row;
using RowPtr = std::shared_ptr<const Row>;
using Rows = std::vector<RowPtr>;

// One thing that flows through a graph: a file, a pair of files, a line of a table. It never changes once it is shared.
struct Row {
  // The hash of its content, or of its recipe and parents.
  Digest id{};
  Attributes attributes{};
  std::vector<Person> people{};
  Rows parents{};
  std::vector<RowFile> files{};
  std::shared_ptr<const Origin> origin{};
  // Set if it was already unusable when it was made, as when its file is missing.
  std::string failure{};

  // A row that takes its id from `recipe` and its parents, and their people and failures.
  static Row child_of(Rows parents, const Digest& recipe);

  [[nodiscard]] const std::string& operator[](std::string_view attribute) const { return attributes[attribute]; }
  [[nodiscard]] const RowFile* file(std::string_view attribute) const;
  // How messages refer to it.
  [[nodiscard]] std::string name() const;
};

Rows share_rows(std::vector<Row> rows);

// Those of each row in turn.
Rows parents_of(const Rows& rows);

// The parts of a row, beyond its id, that a chain of nodes depends on.
struct Reads {
  std::set<std::string> attributes{};
  std::set<std::string> files{};

  void merge(const Reads& other);
  // Changes exactly when the id or a part that is read changes, in the row or in an ancestor.
  [[nodiscard]] Digest address_of(const Row& row) const;
};

}  // namespace morphflow
