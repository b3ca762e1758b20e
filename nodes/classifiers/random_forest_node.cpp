#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/forest.hpp"

namespace morphflow {
namespace {

class RandomForest final : public Classifier {
 public:
  static void declare(Declaration<RandomForest>& node) {
    node.describe("Breiman's random forest. Its score is the mean share of morphs in the leaves that a row reaches.",
                  "forest: {type: random_forest, in: best, rows: split.train, trees: 300}");
    declare_classifier(node);
    node.param("trees", &RandomForest::trees_, "How many.").between(1, 100'000).or_default(300);
    node.param("features_per_split", &RandomForest::features_per_split_, "0 is the square root of their number.")
        .between(0, 1e9)
        .or_default(0);
    node.param("min_leaf", &RandomForest::min_leaf_, "The fewest rows in a leaf.").between(1, 1e9).or_default(1);
    node.param("seed", &RandomForest::seed_, "Decides the rows and features that each tree sees.").or_default(1);
  }

 protected:
  [[nodiscard]] Value train(TrainingSet& training, Reader& reader) const override {
    const ForestOptions options{.trees = trees_,
                                .features_per_split = features_per_split_,
                                .min_leaf = min_leaf_,
                                .balanced = balanced_,
                                .seed = seed_};
    return Forest::grow(training.features, training.labels, options, [&] { reader.check_interrupt(); }).to_value();
  }

 private:
  std::size_t trees_ = 0;
  std::size_t features_per_split_ = 0;
  std::size_t min_leaf_ = 0;
  std::uint64_t seed_ = 0;
};

const Registration<RandomForest> registration("random_forest");

}  // namespace
}  // namespace morphflow
