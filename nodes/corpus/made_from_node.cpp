#include <unordered_set>

#include "engine/graph/declaration.hpp"

namespace morphflow {
namespace {

class MadeFrom final : public RowsNode {
 public:
  static void declare(Declaration<MadeFrom>& node) {
    node.describe("Keeps the rows that were made from some others alone, such as the examples of one fold.",
                  "own: {type: made_from, in: examples, of: inner.train}");
    node.rows("in", &MadeFrom::in_, "The rows, with any column that they have.");
    node.rows("of", &MadeFrom::of_, "The parents that they may have.");
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    const std::unordered_set<RowPtr> allowed(std::from_range, *of_.rows);
    const auto is_allowed = [&](const RowPtr& parent) { return allowed.contains(parent); };
    Rows rows;
    std::ranges::copy_if(*in_.rows, std::back_inserter(rows), [&](const RowPtr& row) {
      return !row->parents.empty() && std::ranges::all_of(row->parents, is_allowed);
    });
    if (rows.empty()) {
      throw InputError("no row was made from these").at("of");
    }
    return {{.rows = std::move(rows)}};
  }

 private:
  Input in_;
  Input of_;
};

const Registration<MadeFrom> registration("made_from");

}  // namespace
}  // namespace morphflow
