#include "nodes/classifiers/perceptron.hpp"

#include <numeric>

#include "engine/data/random.hpp"
#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/layer.hpp"

namespace morphflow {
namespace {

// As in scikit-learn: training ends once the loss has not fallen by `tolerance` for `patience` epochs.
constexpr std::size_t batch_rows = 200;
constexpr float l2_penalty = 1e-4F;
constexpr double tolerance = 1e-4;
constexpr int patience = 10;

struct Trainer {
  const Tensor& features;
  std::span<const std::uint8_t> labels;
  std::array<double, 2> class_weights;
  Layer hidden;
  Layer output;

  // Returns the sum of the rows' losses.
  double learn(std::span<const std::size_t> rows) {
    Tensor inputs = Tensor::of<float>({rows.size(), features.shape()[1] + 1});
    float* next = inputs.values<float>().data();
    for (const std::size_t row : rows) {
      next = std::ranges::copy(features.slice<float>(row), next).out;
      *next++ = 1;
    }
    Tensor units = product(inputs, hidden.weights());
    const std::size_t width = units.shape()[1];
    const auto units_of = [&](std::size_t row) { return units.values<float>().subspan(row * width, width); };
    activate(units.values<float>(), width);
    const auto last = output.weights().values<float>();
    std::vector<float> slopes = times(units, last);
    double loss = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const LogLoss own = log_loss(slopes[i], labels[rows[i]]);
      const double weight = class_weights.at(labels[rows[i]]);
      loss += weight * own.value;
      slopes[i] = static_cast<float>(weight * own.slope / static_cast<double>(rows.size()));
    }
    const std::vector<float> output_gradients = weighted_sum(units, slopes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::ranges::transform(units_of(i), last, units_of(i).begin(),
                             [slope = slopes[i]](float unit, float weight) { return unit > 0 ? slope * weight : 0; });
    }
    const Layer::Pace pace{.penalty = l2_penalty / static_cast<float>(rows.size())};
    hidden.learn(transposed_product(inputs, units).values<float>(), pace);
    output.learn(output_gradients, pace);
    return loss;
  }
};

}  // namespace

Value fit_perceptron(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     const PerceptronOptions& options) {
  Random random(digest_of("perceptron", options.seed));
  const double scale = weight_scale(labels, morph_weight);
  Trainer trainer{.features = features,
                  .labels = labels,
                  .class_weights = {scale, scale * morph_weight},
                  .hidden = {features.shape()[1] + 1, options.hidden + 1, random},
                  .output = {options.hidden + 1, 1, random}};
  std::vector<std::size_t> order(labels.size());
  std::ranges::iota(order, 0);
  double lowest = INFINITY;
  for (int epoch = 0, stalled = 0; epoch < options.epochs && stalled <= patience; ++epoch) {
    random.shuffle(order);
    double loss = 0;
    for (std::size_t first = 0; first < order.size(); first += batch_rows) {
      loss += trainer.learn(std::span(order).subspan(first, std::min(batch_rows, order.size() - first))) /
              static_cast<double>(order.size());
    }
    stalled = loss > lowest - tolerance ? stalled + 1 : 0;
    lowest = std::min(lowest, loss);
  }
  return {.type = "perceptron", .arrays = {{"hidden", trainer.hidden.weights()}, {"output", trainer.output.weights()}}};
}

Scorer perceptron_scorer(const Value& model) {
  return [hidden = model.arrays.at("hidden"), output = model.arrays.at("output")](std::span<const float> row) {
    std::vector<float> inputs(row.size() + 1, 1);
    std::ranges::copy(row, inputs.begin());
    std::vector<float> units = weighted_sum(hidden, inputs);
    activate(units, units.size());
    return squash(weighted_sum(output, units).front());
  };
}

}  // namespace morphflow
