#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/audit/shortcuts.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Shortcuts final : public FitNode {
 public:
  static void declare(Declaration<Shortcuts>& node) {
    node.describe(
        "Tests detectors that never see the face: one for each kind of trait, cross-validated by person within each "
        "dataset and tool. Give it the test corpora too; it feeds no detector.",
        "shortcuts: {type: shortcuts, in: traits}");
    node.input("in", &Shortcuts::in_, {kinds::features}, "From `file_traits`.");
    node.gives(kinds::shortcuts);
    for (const char* column : {"label", "dataset", "tool", "subject", "subject2", "population", "fold", "gender", "sex",
                               "ethnicity", "race"}) {
      node.reads(column);
    }
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  [[nodiscard]] Layout layout() const override { return {}; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    return to_value(find_shortcuts(reader.read(in_), in_.layout.names(), [&] { reader.check_interrupt(); }));
  }

 private:
  Input in_;
};

const Registration<Shortcuts> registration("shortcuts");

}  // namespace
}  // namespace morphflow
