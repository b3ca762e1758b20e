#pragma once

#include <array>

#include "nodes/neural/module/tensors.hpp"

namespace morphflow::neural {

// Inception-ResNet-v1 (Szegedy et al., 2016), laid out and named as facenet-pytorch has it.
class Network {
 public:
  // A first layer that was trained on other channels repeats the mean of its filters, scaled so that a picture whose
  // channels are all alike gives what it gave. Throws if the model's weights do not fit.
  Network(const Model& model, at::Device device);

  // Embeddings of unit length, in float32, with the convolutions in the precision of the photos. A network that is not
  // frozen normalises by the batch, notes its statistics, and multiplies its pooled features by `kept`.
  [[nodiscard]] at::Tensor embed(const at::Tensor& photos, const at::Tensor& kept = {}) const;

  // A copy for scoring batches of this type and size, with each normalisation folded into the layer before it.
  [[nodiscard]] Network frozen(at::ScalarType type, std::size_t batch) const;

  // The parameters, which require gradients, and the running statistics.
  [[nodiscard]] const Tensors& state() const { return state_; }
  [[nodiscard]] std::int64_t pooled_length() const { return head_.weight.size(1); }

 private:
  struct Norm {
    at::Tensor weight{};
    at::Tensor bias{};
    at::Tensor mean{};
    at::Tensor variance{};
  };
  // A convolution, or a pooling if it has no weight.
  struct Layer {
    at::Tensor weight{};
    at::Tensor bias{};
    Norm norm{};
    std::int64_t stride = 1;
    std::array<std::int64_t, 2> padding{};
    // The height and width of its input.
    std::array<std::int64_t, 2> sides{};
    // Of its output. It is applied to the weights, which are far fewer.
    double scale = 1;
  };
  using Branch = std::vector<Layer>;
  // Branches side by side. With a `merge`, what that makes of them is added to the block's input.
  struct Block {
    std::vector<Branch> branches{};
    Layer merge{};
    bool rectifies = true;
  };
  class Builder;

  Network() = default;

  static at::Tensor normalise(const Norm& norm, const at::Tensor& input);
  // Adds `shortcut` to the result, if there is one.
  static at::Tensor convolve(const Layer& layer, const at::Tensor& input, bool rectifies,
                             const at::Tensor& shortcut = {});
  static at::Tensor apply(const Branch& branch, at::Tensor features);
  static at::Tensor apply(const Block& block, const at::Tensor& features);
  static void freeze(Layer& layer, at::ScalarType type, std::size_t batch);

  std::vector<Block> blocks_;
  Layer head_;
  Tensors state_;
};

}  // namespace morphflow::neural
