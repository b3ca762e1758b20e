#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/forest.hpp"

namespace morphflow {
namespace {

class DecisionTree final : public Classifier {
 public:
  static void declare(Declaration<DecisionTree>& node) {
    node.describe("One tree, grown by Gini impurity. Its score is the share of morphs in the leaf that a row reaches.",
                  "model: {type: decision_tree, in: best, rows: split.train, min_leaf: 5}");
    declare_classifier(node);
    node.param("min_leaf", &DecisionTree::min_leaf_, "The fewest rows in a leaf. With 1, every score is 0 or 1.")
        .between(1, 1e9)
        .or_default(5);
  }

 protected:
  [[nodiscard]] Value train(TrainingSet& training, Reader& /*reader*/) const override {
    const ForestOptions options{.trees = 1,
                                .features_per_split = training.features.shape()[1],
                                .min_leaf = min_leaf_,
                                .bootstrap = false,
                                .balanced = balanced_};
    return Forest::grow(training.features, training.labels, options).to_value();
  }

 private:
  std::size_t min_leaf_ = 0;
};

const Registration<DecisionTree> registration("decision_tree");

}  // namespace
}  // namespace morphflow
