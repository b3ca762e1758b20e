#include "nodes/classifiers/logistic.hpp"

#include <numeric>

#include <lbfgs.h>

#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/balance.hpp"

namespace morphflow {
namespace {

constexpr int max_iterations = 500;

struct Objective {
  const Tensor& features;
  std::span<const std::uint8_t> labels;
  // Of a bona fide row and of a morph.
  std::array<double, 2> costs;

  // The last variable is the offset, which has no penalty.
  [[nodiscard]] double evaluate(std::span<const double> variables, std::span<double> gradient) const {
    const std::vector<float> weights(variables.begin(), variables.end() - 1);
    std::vector<float> slopes = times(features, weights);
    double loss = 0;
    gradient.back() = 0;
    for (std::size_t row = 0; row < slopes.size(); ++row) {
      const LogLoss own = log_loss(slopes[row] + variables.back(), labels[row]);
      loss += costs.at(labels[row]) * own.value;
      slopes[row] = static_cast<float>(costs.at(labels[row]) * own.slope);
      gradient.back() += slopes[row];
    }
    const std::vector<float> pull = weighted_sum(features, slopes);
    for (std::size_t i = 0; i < pull.size(); ++i) {
      gradient[i] = pull[i] + variables[i];
      loss += variables[i] * variables[i] / 2;
    }
    return loss;
  }
};

}  // namespace

Value Hyperplane::to_value() const {
  return {.type = "linear", .arrays = {{"weights", Tensor::from(weights)}}, .details = {{"offset", offset}}};
}

Hyperplane fit_logistic(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                        double cost) {
  const double scale = cost * weight_scale(labels, morph_weight);
  Objective objective{.features = features, .labels = labels, .costs = {scale, scale * morph_weight}};
  const int count = static_cast<int>(features.shape()[1]) + 1;
  const std::unique_ptr<double, void (*)(double*)> storage(lbfgs_malloc(count), lbfgs_free);
  const std::span variables(storage.get(), count);
  std::ranges::fill(variables, 0);
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.max_iterations = max_iterations;
  const auto evaluate = [](void* instance, const double* at, double* gradient, int size, double /*step*/) {
    return static_cast<const Objective*>(instance)->evaluate(std::span(at, size), std::span(gradient, size));
  };
  // Float32 products end the line search before the gradient vanishes. The variables are then the best that it found.
  if (lbfgs(count, variables.data(), nullptr, evaluate, nullptr, &objective, &parameters) == LBFGSERR_OUTOFMEMORY) {
    throw std::bad_alloc();
  }
  return {.weights = {variables.begin(), variables.end() - 1}, .offset = variables.back()};
}

Hyperplane Hyperplane::from(const Value& model) {
  return {.weights = model.arrays.at("weights").to_vector<float>(), .offset = model.details.at("offset")};
}

double Hyperplane::margin(std::span<const float> row) const {
  return std::inner_product(row.begin(), row.end(), weights.begin(), offset);
}

Scorer linear_scorer(const Value& model) {
  return [plane = Hyperplane::from(model)](std::span<const float> row) { return squash(plane.margin(row)); };
}

}  // namespace morphflow
