#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/neighbours.hpp"

namespace morphflow {
namespace {

class Knn final : public ScaledClassifier {
 public:
  static void declare(Declaration<Knn>& node) {
    node.describe("A vote of the nearest training rows, on standardised features. Nearer rows count for more.",
                  "model: {type: knn, in: best, rows: split.train, neighbours: 15}");
    declare_classifier(node);
    node.param("neighbours", &Knn::count_, "How many vote.").between(1, 1e9).or_default(15);
  }

  [[nodiscard]] bool keeps_rows() const override { return true; }

 protected:
  [[nodiscard]] Value train_scaled(const Tensor& features, const Labels& labels, double weight) const override {
    return fit_neighbours(features, labels, weight, count_);
  }

 private:
  std::size_t count_ = 0;
};

const Registration<Knn> registration("knn");

}  // namespace
}  // namespace morphflow
