#include <cmath>
#include <numeric>

#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Distance final : public MapNode {
 public:
  static void declare(Declaration<Distance>& node) {
    node.describe("Scores each pair by the Euclidean distance between the features of its photos.",
                  "scores: {type: distance, in: embeddings, rows: split.test}");
    node.input("in", &Distance::in_, {kinds::features}, "Features of photos.").of_parents();
    node.param("scale", &Distance::scale_, "What it is multiplied by.").between(0, 1e9).or_default(1.0);
    node.gives(kinds::scores);
  }

  void check() const override { expect_pairs(*in_.rows, std::string(rows_port)); }

  [[nodiscard]] Layout layout() const override { return Layout::features({{"score"}}); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const auto document = sample.parents(in_)[0].values<float>();
    const auto live = sample.parents(in_)[1].values<float>();
    const double squares = std::inner_product(document.begin(), document.end(), live.begin(), 0.0, std::plus(),
                                              [](double a, double b) { return (a - b) * (a - b); });
    return Tensor::from(std::array{static_cast<float>(scale_ * std::sqrt(squares))});
  }

 private:
  Input in_;
  double scale_ = 1;
};

const Registration<Distance> registration("distance");

}  // namespace
}  // namespace morphflow
