#include <unordered_set>

#include "engine/graph/declaration.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Documents final : public RowsNode {
 public:
  static void declare(Declaration<Documents>& node) {
    node.describe("The documents of some pairs, each once, for what is fitted on single photos.",
                  "photos: {type: documents, in: split.train}");
    node.rows("in", &Documents::in_, "Pairs.");
    node.gives(Kind{});
  }

  void check() const override { expect_pairs(*in_.rows, "in"); }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    std::unordered_set<RowPtr> seen;
    Rows documents;
    for (const RowPtr& pair : *in_.rows) {
      if (seen.insert(pair->parents.front()).second) {
        documents.push_back(pair->parents.front());
      }
    }
    return {{.rows = std::move(documents)}};
  }

 private:
  Input in_;
};

const Registration<Documents> registration("documents");

}  // namespace
}  // namespace morphflow
