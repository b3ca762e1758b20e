#pragma once

#include <cstdint>
#include <vector>

#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {

// 1 for a morph, and 0 for a bona fide row.
using Labels = std::vector<std::uint8_t>;

struct TrainingSet {
  Rows rows;
  // Rows x features.
  Tensor features;
  Labels labels;
};

// A fit on the features and labels of documents. Its layout names the features that it was fitted on.
class SupervisedFit : public FitNode {
 public:
  [[nodiscard]] bool uses(const Row& row) const override;
  void check() const override;
  [[nodiscard]] Layout layout() const override { return in_.layout; }
  [[nodiscard]] Needs needs() const override;

 protected:
  template <class N>
  static void declare_features(Declaration<N>& node) {
    node.input("in", &SupervisedFit::in_, {kinds::features}, "Features. Live photos are left out.");
    node.reads("label");
  }

  // Throws RunError if a class has no rows left.
  [[nodiscard]] TrainingSet read_labelled(Reader& reader) const;
  // It also throws, naming its row and column, if a feature is not finite.
  [[nodiscard]] TrainingSet read_training_set(Reader& reader) const;

  Input in_;
};

// "the feature 'hog_x1_y2_o3' is NaN", if there is one that is not finite.
std::optional<std::string> find_non_finite(std::span<const float> features, const Layout& layout);

// Throws InputError, at the port, unless `features` are those that a value was fitted on, as far as is known yet.
void expect_same_features(const Layout& features, const Layout& fitted_on, const std::string& port);

}  // namespace morphflow
