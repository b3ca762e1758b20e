#include <unordered_set>

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/assessment.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Metrics final : public OutputNode {
 public:
  static void declare(Declaration<Metrics>& node) {
    node.describe(
        "The error rates of ISO/IEC 30107-3 for each dataset, which go to metrics.csv and the report, and the scores, "
        "which "
        "go to scores.csv. It refuses a row that shares a person or a photo with anything fitted upstream.",
        "results: {type: metrics, in: scores, per: tool}");
    node.input("in", &Metrics::in_, {kinds::scores, kinds::features},
               "Scores, or a single feature. What `over` gathers, such as folds, is pooled. Live photos are left out.")
        .held_out();
    node.param("per", &Metrics::per_, "Columns whose values each get rates of their own.").or_default(Texts{"tool"});
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    std::unordered_set<const Row*> seen;
    std::size_t morphs = 0;
    for (const Input& input : in_) {
      if (input.layout.shape != Shape{1}) {
        throw InputError("a score is one number, and this has {}; put a classifier and `predict` between",
                         input.layout.shape_text())
            .at("in");
      }
      for (const RowPtr& row : *input.rows) {
        if (!seen.insert(row.get()).second) {
          throw InputError("{} would be counted twice; pool only what tests different rows, such as folds", row->name())
              .at("in");
        }
        morphs += is_morph(*row) ? 1 : 0;
      }
    }
    if (morphs == 0 || morphs == seen.size()) {
      throw InputError("the rows to be tested have no {}", morphs == 0 ? "morphs" : "bona fide photos").at("in");
    }
    std::ranges::for_each(per_, [&](const std::string& column) { known_column(*in_.front().rows, column, "per"); });
  }

  void write(Reader& reader, Writer& writer) const override {
    Assessment assessment;
    for (const Input& input : in_) {
      std::ranges::copy(*input.rows, std::back_inserter(assessment.rows));
      std::ranges::copy(read_scores(reader, input), std::back_inserter(assessment.scores));
    }
    Texts columns;
    std::ranges::transform(per_, std::back_inserter(columns), column_name);
    assessment.groups = assess(assessment.rows, assessment.scores, columns);
    writer.publish(std::move(assessment));
  }

 private:
  std::vector<Input> in_;
  Texts per_;
};

const Registration<Metrics> registration("metrics");

}  // namespace
}  // namespace morphflow
