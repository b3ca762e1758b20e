#include "nodes/classifiers/classifier.hpp"

#include "engine/data/value.hpp"
#include "nodes/classifiers/forest.hpp"
#include "nodes/classifiers/logistic.hpp"
#include "nodes/classifiers/neighbours.hpp"
#include "nodes/classifiers/perceptron.hpp"
#include "nodes/classifiers/scaler.hpp"
#include "nodes/classifiers/svm.hpp"

namespace morphflow {

Value Classifier::fit(Reader& reader) const {
  TrainingSet training = read_training_set(reader);
  Value model = train(training, reader);
  model.details["features"] = in_.layout.names_digest().hex();
  return model;
}

Value ScaledClassifier::train(TrainingSet& training, Reader& /*reader*/) const {
  const Scaler scaler = Scaler::standardise(training.features);
  Value model = train_scaled(training.features, training.labels, morph_weight(training.labels, balanced_));
  scaler.store_in(model);
  return model;
}

Scorer load_scorer(const Value& model, const Layout& features) {
  if (model.details.at("features") != features.names_digest().hex()) {
    throw RunError("`predict` was given other features than its model was fitted on");
  }
  if (model.type == "forest") {
    return std::bind_front(&Forest::score, Forest::from(model));
  }
  const std::map<std::string, Scorer (*)(const Value&)> on_scaled_features{{"linear", linear_scorer},
                                                                           {"kernel", kernel_scorer},
                                                                           {"neighbours", neighbours_scorer},
                                                                           {"perceptron", perceptron_scorer}};
  if (on_scaled_features.contains(model.type)) {
    return [scaler = Scaler(model), scorer = on_scaled_features.at(model.type)(model)](std::span<const float> row) {
      std::vector<float> scaled(row.size());
      scaler.apply(row, scaled);
      return scorer(scaled);
    };
  }
  throw RunError("there is no model of the type '{}'", model.type);
}

}  // namespace morphflow
