#pragma once

#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/scorer.hpp"
#include "nodes/learning/supervised.hpp"

namespace morphflow {

// A fit that gives a model for `predict`.
class Classifier : public SupervisedFit {
 public:
  [[nodiscard]] Value fit(Reader& reader) const final;

 protected:
  template <class N>
  static void declare_classifier(Declaration<N>& node) {
    declare_features(node);
    node.param("balanced", &Classifier::balanced_, "Whether the classes weigh the same, however many rows each has.")
        .or_default(true);
    node.gives(kinds::model);
  }

  [[nodiscard]] virtual Value train(TrainingSet& training, Reader& reader) const = 0;

  bool balanced_ = true;
};

// A classifier that needs each feature to have a mean of 0 and a variance of 1 on the training rows.
class ScaledClassifier : public Classifier {
 protected:
  [[nodiscard]] Value train(TrainingSet& training, Reader& reader) const final;

  // A bona fide row weighs 1.
  [[nodiscard]] virtual Value train_scaled(const Tensor& features, const Labels& labels, double morph_weight) const = 0;
};

// Throws RunError if the model was fitted on other features than these.
Scorer load_scorer(const Value& model, const Layout& features);

}  // namespace morphflow
