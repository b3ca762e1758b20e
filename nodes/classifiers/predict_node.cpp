#include "nodes/classifiers/classifier.hpp"

namespace morphflow {
namespace {

class Predict final : public MapNode {
 public:
  static void declare(Declaration<Predict>& node) {
    node.describe("Scores rows with a fitted classifier. Higher means morph.",
                  "scores: {type: predict, in: best, model: forest, rows: split.test}");
    node.input("in", &Predict::in_, {kinds::features}, "The features that the model was fitted on.");
    node.input("model", &Predict::model_, {kinds::model}, "The classifier.");
    node.gives(kinds::scores);
  }

  [[nodiscard]] Layout layout() const override {
    expect_same_features(in_.layout, model_.layout, "model");
    return Layout::features({{"score"}});
  }

  void prepare() override { scorer_ = load_scorer(*model_.value, in_.layout); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const auto features = sample[in_].values<float>();
    if (const auto bad = find_non_finite(features, in_.layout)) {
      throw BadRow("{}", *bad);
    }
    return Tensor::from(std::array{scorer_(features)});
  }

 private:
  Input in_;
  Input model_;
  Scorer scorer_;
};

const Registration<Predict> registration("predict");

}  // namespace
}  // namespace morphflow
