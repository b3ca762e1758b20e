#pragma once

#include <string>
#include <vector>

#include "engine/cache/records.hpp"
#include "engine/graph/node_spec.hpp"
#include "nodes/tables/text_table.hpp"
#include "tools/morphflow/contact_sheet.hpp"

namespace morphflow {

// Gathers what the instances of a node give, as lines of a table or as pictures. `at` is an instance's place.
class Preview {
 public:
  // A line shows at most that many numbers of a row.
  Preview(Kind kind, std::size_t max_numbers) : kind_(kind), max_numbers_(max_numbers) {}

  [[nodiscard]] static bool is_drawn(const Kind& kind);

  void add_row(const Coordinates& at, const Row& row);
  void add_cell(const Coordinates& at, const Row& row, const Cell& cell, const Layout& layout);
  void add_value(const Coordinates& at, const Value& value);

  [[nodiscard]] TextTable table() const;
  [[nodiscard]] const ContactSheet& sheet() const { return sheet_; }

 private:
  using Line = std::vector<Attributes::Item>;

  Line& add_line(const Coordinates& at);
  void draw(const Tensor& tensor, const Layout& layout, const std::string& caption);

  Kind kind_;
  std::size_t max_numbers_;
  std::vector<Line> lines_;
  ContactSheet sheet_;
};

}  // namespace morphflow
