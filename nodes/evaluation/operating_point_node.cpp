#include "engine/data/value.hpp"
#include "nodes/evaluation/score_sheet.hpp"
#include "nodes/evaluation/targeted.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class OperatingPointFit final : public Targeted {
 public:
  static void declare(Declaration<OperatingPointFit>& node) {
    node.describe(
        "Finds a threshold on the pooled scores of several folds, for the `fitted` input of a `threshold` node. A "
        "model of all training people can so take the threshold of models that each left some out.",
        "point: {type: operating_point, in: fold_scores, rows: inner.test, over: [inner_fold]}");
    node.input("in", &OperatingPointFit::held_out_, {kinds::scores}, "Scores of people whom nothing upstream has seen.")
        .optional()
        .held_out();
    node.input("validation", &OperatingPointFit::steering_, {kinds::scores},
               "Or scores of a network's validation people, who only decided when its training ended.")
        .optional();
    declare_target(node);
    node.gives(kinds::threshold);
  }

  void check() const override {
    if (held_out_.empty() == steering_.empty()) {
      throw InputError("give either `in` or `validation`");
    }
    expect_classes(inputs());
  }

  [[nodiscard]] Layout layout() const override { return {}; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    std::vector<Trial> trials;
    for (const Input& input : inputs()) {
      trials.append_range(trials_of(*input.rows, read_scores(reader, input)));
    }
    return {.type = "threshold", .arrays = {{"threshold", Tensor::from(std::array{centred_threshold_of(trials)})}}};
  }

 private:
  [[nodiscard]] const std::vector<Input>& inputs() const { return held_out_.empty() ? steering_ : held_out_; }

  std::vector<Input> held_out_;
  std::vector<Input> steering_;
};

const Registration<OperatingPointFit> registration("operating_point");

}  // namespace
}  // namespace morphflow
