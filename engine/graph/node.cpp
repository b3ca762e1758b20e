#include "engine/graph/node.hpp"

#include <cstring>

namespace morphflow {

Table Reader::read(const Input& input, std::span<const RowPtr> rows, std::uint64_t draw) {
  if (!input.layout.is_fixed()) {
    throw std::logic_error("rows of different shapes cannot be stacked");
  }
  Shape shape = input.layout.shape;
  const std::size_t row_bytes = element_count(shape) * size_of(input.layout.element);
  shape.insert(shape.begin(), rows.size());
  Table table{.data = Tensor(input.layout.element, shape)};
  char* const start = table.data.bytes().data();
  const std::vector<bool> succeeded = visit(input, rows, draw, [&](std::size_t index, const Tensor& tensor) {
    std::ranges::copy(tensor.bytes(), start + index * row_bytes);
  });
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (!succeeded[index]) {
      continue;
    }
    if (table.rows.size() != index) {
      std::memcpy(start + table.rows.size() * row_bytes, start + index * row_bytes, row_bytes);
    }
    table.rows.push_back(rows[index]);
  }
  table.data.keep_first(table.rows.size());
  return table;
}

}  // namespace morphflow
