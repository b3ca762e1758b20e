#include "engine/data/value.hpp"
#include "nodes/classifiers/classifier.hpp"
#include "nodes/classifiers/svm.hpp"

namespace morphflow {
namespace {

class Svm final : public ScaledClassifier {
 public:
  static void declare(Declaration<Svm>& node) {
    node.describe(
        "A support vector machine, on standardised features. Its training time grows with the square of the rows or "
        "faster.",
        "model: {type: svm, in: best, rows: split.train, kernel: rbf, C: 1}");
    declare_classifier(node);
    node.choice("kernel", &Svm::is_radial_, {{"rbf", true}, {"linear", false}}, "Gaussian, or none.");
    node.param("C", &Svm::cost_, "The cost of a row on the wrong side of the margin.")
        .between(1e-9, 1e9)
        .or_default(1.0);
    node.param("gamma", &Svm::gamma_, "Of the RBF kernel; 0 is one over the number of features.")
        .between(0, 1e9)
        .or_default(0.0);
    node.uses_library("LIBSVM", svm_version());
  }

  [[nodiscard]] Needs needs() const override {
    return {.bytes = ScaledClassifier::needs().bytes + svm_bytes(in_.rows->size(), in_.layout.shape[0], {})};
  }

  [[nodiscard]] bool keeps_rows() const override { return is_radial_; }

 protected:
  [[nodiscard]] Value train_scaled(const Tensor& features, const Labels& labels, double weight) const override {
    const double gamma = gamma_ > 0 ? gamma_ : 1 / static_cast<double>(features.shape()[1]);
    return fit_svm(features, labels, weight, {.gamma = is_radial_ ? gamma : 0, .cost = cost_});
  }

 private:
  bool is_radial_ = true;
  double cost_ = 0;
  double gamma_ = 0;
};

const Registration<Svm> registration("svm");

}  // namespace
}  // namespace morphflow
