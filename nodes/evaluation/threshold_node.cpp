#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/score_sheet.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Threshold final : public FitNode, public MapNode {
 public:
  static void declare(Declaration<Threshold>& node) {
    node.describe(
        "Fixes a threshold on its rows, so that `metrics` also gives APCER and BPCER at it. It refuses rows that "
        "anything upstream was fitted on, and `metrics` then refuses its rows in turn.",
        "fixed: {type: threshold, in: scores, rows: split.validation, at: bpcer, percent: 5}");
    node.input("in", &Threshold::in_, {kinds::scores}, "Scores.").held_out();
    node.own_value(&Threshold::fixed_, kinds::threshold);
    using enum Target::Rate;
    node.choice("at", &Threshold::rate_, {{"d_eer", d_eer}, {"apcer", apcer}, {"bpcer", bpcer}},
                "Where the two rates are nearest, or where this one is at most `percent`.");
    node.param("percent", &Threshold::percent_, "For `apcer` and `bpcer`.")
        .between(0, 100)
        .or_default(Target().percent);
    node.gives(kinds::decisions);
    node.reads("label");
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    if (const char* missing = fixed_.connected ? nullptr : missing_class(*in_.rows)) {
      throw InputError("there are no {} to fix a threshold on; hold out more people for validation", missing)
          .at(std::string(rows_port));
    }
  }

  [[nodiscard]] Layout layout() const override { return Layout::features({{"score"}, {"threshold"}}); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    const ErrorRates rates = error_rates(trials_of(*in_.rows, read_scores(reader, in_)));
    if (rates.curve.empty()) {
      throw RunError("all the rows of one class that it was to fix a threshold on have failed");
    }
    const auto threshold = static_cast<float>(point_at(rates.curve, {rate_, percent_}).threshold);
    return {.type = "threshold", .arrays = {{"threshold", Tensor::from(std::array{threshold})}}};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return Tensor::from(
        std::array{sample[in_].values<float>()[0], fixed_.value->arrays.at("threshold").values<float>()[0]});
  }

 private:
  Input in_;
  Input fixed_;
  Target::Rate rate_ = Target::Rate::d_eer;
  double percent_ = 0;
};

const Registration<Threshold> registration("threshold");

}  // namespace
}  // namespace morphflow
