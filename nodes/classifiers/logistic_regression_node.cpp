#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/logistic.hpp"

namespace morphflow {
namespace {

class LogisticRegression final : public ScaledClassifier {
 public:
  static void declare(Declaration<LogisticRegression>& node) {
    node.describe("Logistic regression with an L2 penalty, on standardised features.",
                  "model: {type: logistic_regression, in: best, rows: split.train, C: 1}");
    declare_classifier(node);
    node.param("C", &LogisticRegression::cost_, "The inverse of the penalty's strength.")
        .between(1e-9, 1e9)
        .or_default(1.0);
  }

 protected:
  [[nodiscard]] Value train_scaled(const Tensor& features, const Labels& labels, double weight) const override {
    return fit_logistic(features, labels, weight, cost_).to_value();
  }

 private:
  double cost_ = 0;
};

const Registration<LogisticRegression> registration("logistic_regression");

}  // namespace
}  // namespace morphflow
