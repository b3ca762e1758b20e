#include "nodes/patches/network.hpp"

#include <numeric>

#include <fmt/format.h>

#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/layer.hpp"
#include "nodes/classifiers/scaler.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {
namespace {

// Half of them are morphs, however many the examples have.
constexpr std::size_t faces_per_step = 128;
// It falls evenly to nothing.
constexpr float first_rate = 5e-3F;
constexpr float shrinkage = 0.1F;

std::string layer_name(std::size_t index) { return fmt::format("layer{}", index + 1); }

// A row for each patch of each face: its statistics, and then room for the constant.
Tensor by_patch(std::span<const float> faces, std::size_t statistics, std::size_t patches) {
  Tensor table = Tensor::of<float>({faces.size() / statistics, statistics + 1});
  auto next = table.values<float>().begin();
  for (const auto face : faces | std::views::chunk(statistics * patches)) {
    for (std::size_t patch = 0; patch < patches; ++patch) {
      next = std::ranges::copy(face | std::views::drop(patch) | std::views::stride(patches), next).out;
      *next++ = 0;
    }
  }
  return table;
}

// What each layer takes, and last what the last one gives.
std::vector<Tensor> forward(Tensor inputs, const std::vector<Tensor>& weights) {
  for (const auto row : inputs.values<float>() | std::views::chunk(inputs.shape()[1])) {
    row.back() = 1;
  }
  std::vector<Tensor> units{std::move(inputs)};
  for (const Tensor& layer : weights) {
    Tensor& own = units.emplace_back(product(units.back(), layer));
    if (&layer != &weights.back()) {
      activate(own.values<float>(), own.shape()[1]);
    }
  }
  return units;
}

// No slope passes a unit that is at rest, or the constant.
void pass_rectifiers(const Tensor& units, Tensor& slopes) {
  const auto all = slopes.values<float>();
  std::ranges::transform(units.values<float>(), all, all.begin(),
                         [](float unit, float slope) { return unit > 0 ? slope : 0; });
  for (const auto row : all | std::views::chunk(units.shape()[1])) {
    row.back() = 0;
  }
}

class Trainer {
 public:
  Trainer(Tensor patches, std::span<const std::uint8_t> labels, const PatchRegimen& regimen)
      : patches_(std::move(patches)),
        per_face_(patches_.shape()[0] / labels.size()),
        bag_(regimen.bag),
        random_(digest_of("patch network", regimen.seed)) {
    for (const auto [face, label] : std::views::enumerate(labels)) {
      faces_.at(label).push_back(face);
    }
    std::size_t inputs = patches_.shape()[1];
    for (const int units : regimen.hidden) {
      layers_.emplace_back(std::exchange(inputs, units), units, random_);
    }
    layers_.emplace_back(inputs, 1, random_);
    std::ranges::transform(layers_, std::back_inserter(weights_), &Layer::weights);
  }

  [[nodiscard]] const std::vector<Tensor>& weights() const { return weights_; }

  // Returns the mean loss.
  double step(float rate) {
    std::vector<Tensor> units = forward(draw_bags(), weights_);
    Tensor slopes = units.back();
    double loss = 0;
    for (const auto [face, bag] : slopes.values<float>() | std::views::chunk(bag_) | std::views::enumerate) {
      const auto size = static_cast<double>(bag_);
      const LogLoss own = log_loss(std::reduce(bag.begin(), bag.end(), 0.0) / size, static_cast<int>(face % 2));
      loss += own.value / faces_per_step;
      std::ranges::fill(bag, static_cast<float>(own.slope / (size * faces_per_step)));
    }
    for (std::size_t i = layers_.size(); i-- > 0;) {
      const Tensor gradients = transposed_product(units[i], slopes);
      if (i > 0) {
        slopes = product_with_transposed(slopes, weights_[i]);
        pass_rectifiers(units[i], slopes);
      }
      layers_[i].learn(gradients.values<float>(), {.rate = rate, .shrinkage = shrinkage});
    }
    return loss;
  }

 private:
  // Bona fide faces and morphs take turns.
  Tensor draw_bags() {
    Tensor inputs = Tensor::of<float>({faces_per_step * bag_, patches_.shape()[1]});
    auto next = inputs.values<float>().begin();
    for (std::size_t turn = 0; turn < faces_per_step; ++turn) {
      const std::vector<std::size_t>& of_class = faces_.at(turn % 2);
      const std::size_t first = of_class[random_.below(of_class.size())] * per_face_;
      for (std::size_t taken = 0; taken < bag_; ++taken) {
        next = std::ranges::copy(patches_.slice<float>(first + random_.below(per_face_)), next).out;
      }
    }
    return inputs;
  }

  Tensor patches_;
  std::size_t per_face_;
  std::size_t bag_;
  Random random_;
  // By label.
  std::array<std::vector<std::size_t>, 2> faces_;
  std::vector<Layer> layers_;
  // They share the layers' elements.
  std::vector<Tensor> weights_;
};

}  // namespace

Value fit_patch_network(Tensor faces, std::span<const std::uint8_t> labels, const PatchRegimen& regimen,
                        const std::function<void(std::size_t, double)>& after_epoch) {
  Tensor patches = by_patch(faces.values<float>(), faces.shape()[1], faces.shape()[2] * faces.shape()[3]);
  faces = {};
  Value network{.type = "patch_network"};
  Scaler::standardise(patches).store_in(network);
  Trainer trainer(std::move(patches), labels, regimen);
  const std::size_t steps = (labels.size() + faces_per_step - 1) / faces_per_step;
  for (std::size_t epoch = 0; epoch < regimen.epochs; ++epoch) {
    double loss = 0;
    for (std::size_t step = epoch * steps; step < (epoch + 1) * steps; ++step) {
      loss += trainer.step(first_rate * (1 - static_cast<float>(step) / static_cast<float>(regimen.epochs * steps)));
    }
    after_epoch(epoch + 1, loss / static_cast<double>(steps));
  }
  for (const auto [index, weights] : std::views::enumerate(trainer.weights())) {
    network.arrays[layer_name(index)] = weights;
  }
  return network;
}

Tensor patch_evidence(const Value& network, const Tensor& face) {
  const Shape& shape = face.shape();
  Tensor patches = by_patch(face.values<float>(), shape[0], shape[1] * shape[2]);
  const Scaler scaler(network);
  for (const auto row : patches.values<float>() | std::views::chunk(shape[0] + 1)) {
    scaler.apply(row, row);
  }
  std::vector<Tensor> weights;
  while (network.arrays.contains(layer_name(weights.size()))) {
    weights.push_back(network.arrays.at(layer_name(weights.size())));
  }
  Tensor evidence = Tensor::of<float>({1, shape[1], shape[2]});
  std::ranges::copy(forward(std::move(patches), weights).back().values<float>(), evidence.values<float>().begin());
  return evidence;
}

}  // namespace morphflow
