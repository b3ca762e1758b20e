#include "nodes/classifiers/layer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/classifiers/layer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace morphflow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One step of Adam with Kingma and Ba's constants. `moments` holds the mean gradients, and then their mean squares.
void adam_step(std::span<float> weights, const float* gradients, float* moments, Layer::Pace pace, int step) {
  constexpr float decay = 0.9F;
  constexpr float square_decay = 0.999F;
  const hn::ScalableTag<float> d;
  const auto length = hn::Set(
      d, static_cast<float>(pace.rate * std::sqrt(1 - std::pow(square_decay, step)) / (1 - std::pow(decay, step))));
  const auto blend = [&](float kept, auto old, auto fresh) HWY_ATTR {
    // Dead units decay towards denormal numbers, which are slow.
    const auto mixed = hn::Add(hn::Mul(hn::Set(d, kept), old), hn::Mul(hn::Set(d, 1 - kept), fresh));
    return hn::IfThenElseZero(hn::Gt(hn::Abs(mixed), hn::Set(d, 1e-30F)), mixed);
  };
  for (std::size_t i = 0; i < weights.size(); i += hn::Lanes(d)) {
    const std::size_t left = weights.size() - i;
    const auto weight = hn::LoadN(d, &weights[i], left);
    const auto gradient = hn::Add(hn::LoadN(d, gradients + i, left), hn::Mul(hn::Set(d, pace.penalty), weight));
    const auto mean = blend(decay, hn::LoadN(d, moments + i, left), gradient);
    const auto square =
        blend(square_decay, hn::LoadN(d, moments + weights.size() + i, left), hn::Mul(gradient, gradient));
    hn::StoreN(mean, d, moments + i, left);
    hn::StoreN(square, d, moments + weights.size() + i, left);
    const auto kept = hn::Mul(weight, hn::Set(d, 1 - pace.rate * pace.shrinkage));
    hn::StoreN(hn::Sub(kept, hn::Div(hn::Mul(length, mean), hn::Add(hn::Sqrt(square), hn::Set(d, 1e-8F)))), d,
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

}  // namespace

Layer::Layer(std::size_t inputs, std::size_t outputs, Random& random)
    : weights_(Tensor::of<float>({inputs, outputs})), moments_(2 * weights_.size()) {
  const double bound = std::sqrt(6.0 / static_cast<double>(inputs + outputs));
  std::ranges::generate(weights_.values<float>(), [&] { return static_cast<float>(random.uniform(-bound, bound)); });
}

void Layer::learn(std::span<const float> gradients, Pace pace) {
  HWY_DYNAMIC_DISPATCH(adam_step)(weights_.values<float>(), gradients.data(), moments_.data(), pace, ++steps_);
}

void activate(std::span<float> units, std::size_t width) {
  std::ranges::for_each(units, [](float& unit) { unit = std::max(unit, 0.0F); });
  for (std::size_t last = width - 1; last < units.size(); last += width) {
    units[last] = 1;
  }
}

}  // namespace morphflow
#endif
