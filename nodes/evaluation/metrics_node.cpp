#include <unordered_set>

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/groups.hpp"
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
        "which go to scores.csv. It refuses a row that shares a person or a photo with anything fitted upstream.",
        "results: {type: metrics, in: scores, per: tool}");
    node.input("in", &Metrics::in_, {kinds::scores, kinds::decisions, kinds::features},
               "Scores, or a single feature. What `over` gathers, such as folds, is pooled. Live photos are left out.")
        .held_out();
    node.param("per", &Metrics::per_, "Columns whose values each get rates of their own.").or_default(usual_groups);
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    std::unordered_set<const Row*> seen;
    ScoreSheet classes;
    for (const Input& input : in_) {
      if (input.layout.shape != Shape{1} && !has_threshold(input)) {
        throw InputError("a score is one number, and this has {}; put a classifier and `predict` between",
                         input.layout.shape_text())
            .at("in");
      }
      for (const RowPtr& row : *input.rows) {
        if (!seen.insert(row.get()).second) {
          throw InputError("{} would be counted twice; pool only what tests different rows, such as folds", row->name())
              .at("in");
        }
        classes.trials.push_back({.is_morph = is_morph(*row)});
        classes.columns["dataset"].add((*row)["dataset"]);
      }
    }
    std::ranges::for_each(per_, [&](const std::string& column) { known_column(*in_.front().rows, column, "per"); });
    check_classes(classes);
  }

  void write(Reader& reader, Writer& writer) const override {
    Assessment assessment;
    std::vector<float> thresholds;
    for (const Input& input : in_) {
      assessment.rows.append_range(*input.rows);
      assessment.scores.append_range(read_scores(reader, input));
      if (has_threshold(input)) {
        thresholds.append_range(read_scores(reader, input, 1));
      }
    }
    Texts columns;
    std::ranges::transform(per_, std::back_inserter(columns), column_name);
    ScoreSheet sheet = sheet_of(assessment.rows, assessment.scores, columns);
    for (std::size_t i = 0; i < thresholds.size(); ++i) {
      if (!std::isnan(thresholds[i])) {
        sheet.trials[i].is_called_morph = assessment.scores[i] >= thresholds[i];
        assessment.thresholds.insert(thresholds[i]);
      }
    }
    assessment.groups = assess(sheet, columns);
    writer.publish(std::move(assessment));
  }

 private:
  static bool has_threshold(const Input& input) {
    return input.layout.shape == Shape{2} && input.layout.names() == Texts{"score", "threshold"};
  }

  std::vector<Input> in_;
  Texts per_;
};

const Registration<Metrics> registration("metrics");

}  // namespace
}  // namespace morphflow
