#include "nodes/classifiers/svm.hpp"

#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "engine/data/value.hpp"
#include "nodes/classifiers/logistic.hpp"
#include "nodes/classifiers/scaler.hpp"

namespace morphflow::test {
namespace {

TEST(Svm, IsTheSameWhoeverComputesTheKernel) {
  Random random(Digest::of("svm"));
  Tensor features = Tensor::of<float>({120, 5});
  std::ranges::generate(features.values<float>(), [&] { return static_cast<float>(random.normal()); });
  std::vector<std::uint8_t> labels(120);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    labels[row] = features.slice<float>(row)[0] + random.normal() > -1 ? 1 : 0;
  }
  for (const double gamma : {0.0, 0.2}) {
    const auto scorer = [&](std::size_t precompute_rows) {
      const Value model = fit_svm(features, labels, 0.3, {.gamma = gamma, .precompute_rows = precompute_rows});
      return gamma > 0 ? kernel_scorer(model) : linear_scorer(model);
    };
    const Scorer by_blas = scorer(1000);
    const Scorer by_libsvm = scorer(0);
    for (std::size_t row = 0; row < labels.size(); ++row) {
      ASSERT_NEAR(by_blas(features.slice<float>(row)), by_libsvm(features.slice<float>(row)), 2e-3);
    }
  }
}

TEST(Scaler, IgnoresAFeatureThatWasConstantInTraining) {
  Tensor table = Tensor::of<float>({2, 2});
  std::ranges::copy(std::array{0.1F, 10.0F, 0.1F, 30.0F}, table.values<float>().begin());
  std::array<float, 2> scaled{};
  Scaler::standardise(table).apply(std::array{99.0F, 40.0F}, scaled);
  EXPECT_THAT(table.to_vector<float>(), testing::ElementsAre(0, -1, 0, 1));
  EXPECT_THAT(scaled, testing::ElementsAre(0, 2));
}

}  // namespace
}  // namespace morphflow::test
