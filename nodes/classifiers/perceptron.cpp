#include "nodes/classifiers/perceptron.hpp"

#include <numeric>

#include "engine/data/random.hpp"
#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/balance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/classifiers/perceptron.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One step of Adam with Kingma and Ba's constants. `moments` holds the mean gradients, and then their mean squares.
void adam_step(std::span<float> weights, const float* gradients, float* moments, float penalty, int step) {
  constexpr float rate = 1e-3F;
  constexpr float decay = 0.9F;
  constexpr float square_decay = 0.999F;
  const hn::ScalableTag<float> d;
  const auto length =
      hn::Set(d, static_cast<float>(rate * std::sqrt(1 - std::pow(square_decay, step)) / (1 - std::pow(decay, step))));
  const auto blend = [&](float kept, auto old, auto fresh) HWY_ATTR {
    // Dead units decay towards denormal numbers, which are slow.
    const auto mixed = hn::Add(hn::Mul(hn::Set(d, kept), old), hn::Mul(hn::Set(d, 1 - kept), fresh));
    return hn::IfThenElseZero(hn::Gt(hn::Abs(mixed), hn::Set(d, 1e-30F)), mixed);
  };
  for (std::size_t i = 0; i < weights.size(); i += hn::Lanes(d)) {
    const std::size_t left = weights.size() - i;
    const auto weight = hn::LoadN(d, &weights[i], left);
    const auto gradient = hn::Add(hn::LoadN(d, gradients + i, left), hn::Mul(hn::Set(d, penalty), weight));
    const auto mean = blend(decay, hn::LoadN(d, moments + i, left), gradient);
    const auto square =
        blend(square_decay, hn::LoadN(d, moments + weights.size() + i, left), hn::Mul(gradient, gradient));
    hn::StoreN(mean, d, moments + i, left);
    hn::StoreN(square, d, moments + weights.size() + i, left);
    hn::StoreN(hn::Sub(weight, hn::Div(hn::Mul(length, mean), hn::Add(hn::Sqrt(square), hn::Set(d, 1e-8F)))), d,
               &weights[i], left);
  }
}

}  // namespace
}  // namespace morphflow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace morphflow {
namespace {

HWY_EXPORT(adam_step);

// As in scikit-learn: training ends once the loss has not fallen by `tolerance` for `patience` epochs.
constexpr std::size_t batch_rows = 200;
constexpr float l2_penalty = 1e-4F;
constexpr double tolerance = 1e-4;
constexpr int patience = 10;

// The inputs and the hidden units each end in a constant 1, whose weights are the biases.
void activate(std::span<float> units) {
  std::ranges::for_each(units, [](float& unit) { unit = std::max(unit, 0.0F); });
  units.back() = 1;
}

class Layer {
 public:
  // It starts as Glorot and Bengio propose.
  Layer(std::size_t inputs, std::size_t outputs, Random& random)
      : weights_(Tensor::of<float>({inputs, outputs})), moments_(2 * weights_.size()) {
    const double bound = std::sqrt(6.0 / static_cast<double>(inputs + outputs));
    std::ranges::generate(weights_.values<float>(), [&] { return static_cast<float>(random.uniform(-bound, bound)); });
  }

  [[nodiscard]] const Tensor& weights() const { return weights_; }

  void learn(std::span<const float> gradients, std::size_t rows) {
    HWY_DYNAMIC_DISPATCH(adam_step)(weights_.values<float>(), gradients.data(), moments_.data(),
                                    l2_penalty / static_cast<float>(rows), ++steps_);
  }

 private:
  Tensor weights_;
  std::vector<float> moments_;
  int steps_ = 0;
};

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
    for (std::size_t i = 0; i < rows.size(); ++i) {
      activate(units_of(i));
    }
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
    hidden.learn(transposed_product(inputs, units).values<float>(), rows.size());
    output.learn(output_gradients, rows.size());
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
    activate(units);
    return squash(weighted_sum(output, units).front());
  };
}

}  // namespace morphflow
#endif
