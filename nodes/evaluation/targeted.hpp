#pragma once

#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/error_rates.hpp"

namespace morphflow {

// What the fits that put a threshold on labelled scores have in common.
class Targeted : public FitNode {
 public:
  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

 protected:
  template <class N>
  static void declare_target(Declaration<N>& node) {
    using enum Target::Rate;
    node.choice("at", &Targeted::rate_, {{"d_eer", d_eer}, {"apcer", apcer}, {"bpcer", bpcer}},
                "Where the two rates are nearest, or where this one is at most `percent`.");
    node.param("percent", &Targeted::percent_, "For `apcer` and `bpcer`.").between(0, 100).or_default(Target().percent);
    node.reads("label");
  }

  // Throws InputError unless the inputs have both classes between them.
  static void expect_classes(std::span<const Input> inputs);
  static Layout decisions_layout() { return Layout::features({{"score"}, {"threshold"}}); }

  // The lowest score that is called a morph. Throws RunError if a class has no scores.
  [[nodiscard]] float threshold_of(std::span<const Trial> trials) const;
  // The same verdicts on these trials, but halfway to the next score below, which leaves a margin on both sides.
  [[nodiscard]] float centred_threshold_of(std::span<const Trial> trials) const;

 private:
  Target::Rate rate_ = Target::Rate::d_eer;
  double percent_ = 0;
};

}  // namespace morphflow
