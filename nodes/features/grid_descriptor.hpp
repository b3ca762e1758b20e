#pragma once

#include "engine/graph/declaration.hpp"
#include "nodes/features/cells.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {

// A node that describes each cell of a grid over a grey face by the same number of features.
class GridDescriptor : public MapNode {
 public:
  void check() const override;

 protected:
  template <class N>
  static void declare_grid(Declaration<N>& node, std::int64_t usual_cells) {
    node.input("in", &GridDescriptor::in_, {kinds::image}, "Grey faces.");
    node.param("grid", &GridDescriptor::grid_, "Cells across and down: [8, 1] is 8 vertical strips.")
        .between(1, 64)
        .or_default(Integers{usual_cells, usual_cells});
    node.gives(kinds::features);
  }

  // Row by row.
  [[nodiscard]] std::vector<cv::Rect> cells() const;
  // Named as PREFIX_b17, or PREFIX_x3_y0_b17 if there are several cells.
  [[nodiscard]] std::vector<Entry> entries(const std::string& prefix, std::size_t per_cell) const;

  Input in_;

 private:
  Size grid_{};
};

}  // namespace morphflow
