#pragma once

#include <functional>
#include <span>

#include "nodes/selection/supervised.hpp"

namespace morphflow {

// Gives a row's score, which is higher for a morph. It is thread-safe.
using Scorer = std::function<float(std::span<const float> features)>;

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

  [[nodiscard]] virtual Value train(const TrainingSet& training, Reader& reader) const = 0;

  bool balanced_ = true;
};

// Throws RunError if the model was fitted on other features than these.
Scorer load_scorer(const Value& model, const Layout& features);

}  // namespace morphflow
