#include "nodes/classifiers/classifier.hpp"

#include "engine/data/value.hpp"
#include "nodes/classifiers/forest.hpp"

namespace morphflow {

Value Classifier::fit(Reader& reader) const {
  Value model = train(read_training_set(reader), reader);
  model.details["features"] = in_.layout.names_digest().hex();
  return model;
}

Scorer load_scorer(const Value& model, const Layout& features) {
  if (model.details.at("features") != features.names_digest().hex()) {
    throw RunError("`predict` was given other features than its model was fitted on");
  }
  if (model.type == "forest") {
    return std::bind_front(&Forest::score, Forest::from(model));
  }
  throw RunError("there is no model of the type '{}'", model.type);
}

}  // namespace morphflow
