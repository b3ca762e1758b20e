#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Side final : public MapNode {
 public:
  static void declare(Declaration<Side>& node) {
    node.describe("For each pair, what a column holds for one of its photos.",
                  "alone: {type: side, in: texture, rows: pairs, photo: document}");
    node.input("in", &Side::in_, {kinds::scores, kinds::decisions, kinds::features}, "Of photos.").of_parents();
    node.choice<std::size_t>("photo", &Side::parent_, {{"document", 0}, {"live", 1}}, "Which one.");
    node.not_cached();
  }

  void check() const override { expect_pairs(*in_.rows, std::string(rows_port)); }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return sample.parents(in_)[parent_]; }

 private:
  Input in_;
  std::size_t parent_ = 0;
};

const Registration<Side> registration("side");

}  // namespace
}  // namespace morphflow
