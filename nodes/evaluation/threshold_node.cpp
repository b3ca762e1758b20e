#include "engine/data/value.hpp"
#include "nodes/evaluation/score_sheet.hpp"
#include "nodes/evaluation/targeted.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Threshold final : public Targeted, public MapNode {
 public:
  static void declare(Declaration<Threshold>& node) {
    node.describe(
        "Fixes a threshold on its rows, so that `metrics` also gives APCER and BPCER at it. It refuses rows that "
        "anything upstream was fitted on, and `metrics` then refuses its rows in turn.",
        "fixed: {type: threshold, in: scores, rows: split.validation, at: bpcer, percent: 5}");
    node.input("in", &Threshold::in_, {kinds::scores}, "Scores.").held_out();
    node.own_value(&Threshold::fixed_, kinds::threshold);
    declare_target(node);
    node.gives(kinds::decisions);
  }

  void check() const override {
    if (!fixed_.connected) {
      expect_classes({&in_, 1});
    }
  }

  [[nodiscard]] Layout layout() const override { return decisions_layout(); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    const float threshold = threshold_of(trials_of(*in_.rows, read_scores(reader, in_)));
    return {.type = "threshold", .arrays = {{"threshold", Tensor::from(std::array{threshold})}}};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return Tensor::from(
        std::array{sample[in_].values<float>()[0], fixed_.value->arrays.at("threshold").values<float>()[0]});
  }

 private:
  Input in_;
  Input fixed_;
};

const Registration<Threshold> registration("threshold");

}  // namespace
}  // namespace morphflow
