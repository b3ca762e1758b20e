#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/perceptron.hpp"

namespace morphflow {
namespace {

class Mlp final : public ScaledClassifier {
 public:
  static void declare(Declaration<Mlp>& node) {
    node.describe("A perceptron with one hidden layer, on standardised features.",
                  "model: {type: mlp, in: best, rows: split.train, hidden: 100}");
    declare_classifier(node);
    node.param("hidden", &Mlp::hidden_, "Units in the hidden layer.").between(2, 10000).or_default(100);
    node.param("epochs", &Mlp::epochs_, "The most passes over all rows.").between(1, 100000).or_default(1000);
    node.param("seed", &Mlp::seed_, "Decides the first weights and the order of the rows.").or_default(1);
  }

 protected:
  [[nodiscard]] Value train_scaled(const Tensor& features, const Labels& labels, double weight) const override {
    return fit_perceptron(features, labels, weight, {.hidden = hidden_, .epochs = epochs_, .seed = seed_});
  }

 private:
  std::size_t hidden_ = 0;
  std::uint64_t seed_ = 0;
  int epochs_ = 0;
};

const Registration<Mlp> registration("mlp");

}  // namespace
}  // namespace morphflow
