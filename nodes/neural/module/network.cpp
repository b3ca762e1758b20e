#include "nodes/neural/module/network.hpp"

#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>

#include "nodes/neural/module/fused.hpp"

namespace morphflow::neural {
namespace {

constexpr double norm_epsilon = 1e-3;
constexpr double norm_momentum = 0.1;

struct Kernel {
  // None for a pooling.
  std::int64_t channels = 0;
  std::int64_t height = 1;
  std::int64_t width = 1;
  std::int64_t stride = 1;
  bool keeps_size = true;
};

constexpr Kernel halving(std::int64_t channels) { return {channels, 3, 3, 2, false}; }
constexpr Kernel trimming(std::int64_t channels) { return {channels, 3, 3, 1, false}; }
constexpr Kernel pooling = halving(0);

using Kernels = std::vector<std::vector<Kernel>>;

}  // namespace

class Network::Builder {
 public:
  Builder(Network& network, const Model& model, at::Device device)
      : network_(network), model_(model), device_(device), generator_(generator_for(model.seed, 0)) {}

  void build() {
    add_stem({{"conv2d_1a", halving(32)},
              {"conv2d_2a", trimming(32)},
              {"conv2d_2b", {64, 3, 3}},
              {"maxpool_3a", pooling},
              {"conv2d_3b", {80}},
              {"conv2d_4a", trimming(192)},
              {"conv2d_4b", halving(256)}});
    add_residuals("repeat_1", 5, 0.17, {{{32}}, {{32}, {32, 3, 3}}, {{32}, {32, 3, 3}, {32, 3, 3}}});
    add_block("mixed_6a", {{halving(384)}, {{192}, {192, 3, 3}, halving(256)}, {pooling}});
    add_residuals("repeat_2", 10, 0.10, {{{128}}, {{128}, {128, 1, 7}, {128, 7, 1}}});
    add_block("mixed_7a",
              {{{256}, halving(384)}, {{256}, halving(256)}, {{256}, {256, 3, 3}, halving(256)}, {pooling}});
    const Kernels block8{{{192}}, {{192}, {192, 1, 3}, {192, 3, 1}}};
    add_residuals("repeat_3", 5, 0.20, block8);
    add_residual("block8", 1, block8).rectifies = false;
    network_.head_ = {.weight = parameter("last_linear.weight", drawn({Model::embedding_length, channels_}, channels_)),
                      .norm = norm("last_bn", Model::embedding_length)};
  }

 private:
  void add_stem(const std::vector<std::pair<std::string, Kernel>>& kernels) {
    Branch& stem = network_.blocks_.emplace_back().branches.emplace_back();
    for (const auto& [name, kernel] : kernels) {
      stem.push_back(layer(name, kernel));
    }
  }

  Block& add_block(const std::string& name, const Kernels& branches) {
    Block& block = network_.blocks_.emplace_back();
    const std::int64_t incoming = channels_;
    const auto sides = sides_;
    std::int64_t joined = 0;
    for (const std::vector<Kernel>& kernels : branches) {
      const std::string prefix = name + ".branch" + std::to_string(block.branches.size());
      Branch& branch = block.branches.emplace_back();
      channels_ = incoming;
      sides_ = sides;
      for (const Kernel& kernel : kernels) {
        branch.push_back(layer(kernels.size() == 1 ? prefix : prefix + "." + std::to_string(branch.size()), kernel));
      }
      joined += channels_;
    }
    channels_ = joined;
    return block;
  }

  Block& add_residual(const std::string& name, double scale, const Kernels& branches) {
    const std::int64_t incoming = channels_;
    Block& block = add_block(name, branches);
    block.merge = {.weight = parameter(name + ".conv2d.weight", drawn({incoming, channels_, 1, 1}, channels_)),
                   .bias = parameter(name + ".conv2d.bias", drawn({incoming}, channels_)),
                   .sides = sides_,
                   .scale = scale};
    channels_ = incoming;
    return block;
  }

  void add_residuals(const std::string& name, int count, double scale, const Kernels& branches) {
    for (int i = 0; i < count; ++i) {
      add_residual(name + "." + std::to_string(i), scale, branches);
    }
  }

  Layer layer(const std::string& name, const Kernel& kernel) {
    const auto sides = sides_;
    if (!kernel.keeps_size) {
      sides_ = {(sides[0] - kernel.height) / kernel.stride + 1, (sides[1] - kernel.width) / kernel.stride + 1};
    }
    if (kernel.channels == 0) {
      return {.stride = kernel.stride};
    }
    const std::int64_t incoming = channels_;
    channels_ = std::max(std::lround(model_.breadth * static_cast<double>(kernel.channels)), 1L);
    const std::int64_t padded = kernel.keeps_size ? 1 : 0;
    return {.weight = parameter(name + ".conv.weight", drawn({channels_, incoming, kernel.height, kernel.width},
                                                             incoming * kernel.height * kernel.width)),
            .norm = norm(name + ".bn", channels_),
            .stride = kernel.stride,
            .padding = {padded * (kernel.height / 2), padded * (kernel.width / 2)},
            .sides = sides};
  }

  Norm norm(const std::string& name, std::int64_t channels) {
    return {.weight = parameter(name + ".weight", at::full({channels}, 1.0)),
            .bias = parameter(name + ".bias", at::full({channels}, 0.0)),
            .mean = keep(name + ".running_mean", at::full({channels}, 0.0)),
            .variance = keep(name + ".running_var", at::full({channels}, 1.0))};
  }

  // As PyTorch starts its layers.
  at::Tensor drawn(at::IntArrayRef shape, std::int64_t inputs) {
    const double bound = 1 / std::sqrt(inputs);
    return model_.weights.empty() ? at::empty(shape).uniform_(-bound, bound, generator_) : at::empty(shape);
  }

  at::Tensor parameter(const std::string& name, const at::Tensor& fresh) { return keep(name, fresh).requires_grad_(); }

  at::Tensor keep(const std::string& name, const at::Tensor& fresh) {
    const auto format = fresh.dim() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::Contiguous;
    const at::Tensor values = model_.weights.empty() ? fresh : given(name, fresh.sizes());
    return network_.state_[name] = at::empty(fresh.sizes(), at::TensorOptions(device_), format).copy_(values);
  }

  [[nodiscard]] at::Tensor given(const std::string& name, at::IntArrayRef shape) const {
    if (!model_.weights.contains(name)) {
      throw std::runtime_error("the weights have no '" + name + "'; are they of facenet-pytorch's InceptionResnetV1?");
    }
    at::Tensor values = view_of(model_.weights.at(name));
    if (network_.state_.empty() && values.dim() == 4 && values.size(1) != shape[1]) {
      values = (values.sum(1, true) / shape[1]).repeat({1, shape[1], 1, 1});
    }
    if (values.sizes() != shape) {
      throw std::runtime_error(c10::str("the weights '", name, "' are ", values.sizes(), ", not ", shape));
    }
    return values;
  }

  Network& network_;
  const Model& model_;
  at::Device device_;
  at::Generator generator_;
  // Of what the next layer takes.
  std::int64_t channels_ = std::ssize(model_.means);
  std::array<std::int64_t, 2> sides_{model_.height, model_.width};
};

Network::Network(const Model& model, at::Device device) { Builder(*this, model, device).build(); }

at::Tensor Network::embed(const at::Tensor& photos, const at::Tensor& kept) const {
  at::Tensor features = photos;
  for (const Block& block : blocks_) {
    features = apply(block, features);
  }
  features = features.to(at::kFloat).mean({2, 3});
  features = normalise(head_.norm, at::linear(kept.defined() ? features * kept : features, head_.weight, head_.bias));
  return features / features.norm(2, 1, true).clamp_min(1e-12);
}

Network Network::frozen(at::ScalarType type, std::size_t batch) const {
  const at::NoGradGuard no_gradients;
  Network copy;
  copy.blocks_ = blocks_;
  copy.head_ = head_;
  for (Block& block : copy.blocks_) {
    for (Branch& branch : block.branches) {
      std::ranges::for_each(branch, [&](Layer& layer) { freeze(layer, type, batch); });
    }
    freeze(block.merge, type, batch);
  }
  freeze(copy.head_, at::kFloat, batch);
  return copy;
}

at::Tensor Network::normalise(const Norm& norm, const at::Tensor& input) {
  if (!norm.weight.defined()) {
    return input;
  }
  return at::batch_norm(input, norm.weight, norm.bias, norm.mean, norm.variance, true, norm_momentum, norm_epsilon,
                        true);
}

at::Tensor Network::convolve(const Layer& layer, const at::Tensor& input, bool rectifies, const at::Tensor& shortcut) {
  const std::array stride{layer.stride, layer.stride};
  if (layer.weight.is_mkldnn()) {
    return fused_convolution(input, layer.weight, layer.bias, layer.padding, stride, rectifies, shortcut);
  }
  const auto ready = [&](const at::Tensor& weights) {
    return weights.defined() ? (layer.scale == 1 ? weights : weights * layer.scale).to(input.scalar_type()) : weights;
  };
  const at::Tensor output =
      normalise(layer.norm, at::conv2d(input, ready(layer.weight), ready(layer.bias), stride, layer.padding));
  if (shortcut.defined()) {
    output.add_(shortcut);
  }
  return rectifies ? output.relu_() : output;
}

at::Tensor Network::apply(const Branch& branch, at::Tensor features) {
  for (const Layer& layer : branch) {
    features = layer.weight.defined() ? convolve(layer, features, true) : at::max_pool2d(features, 3, layer.stride);
  }
  return features;
}

at::Tensor Network::apply(const Block& block, const at::Tensor& features) {
  std::vector<at::Tensor> outputs;
  outputs.reserve(block.branches.size());
  for (const Branch& branch : block.branches) {
    outputs.push_back(apply(branch, features));
  }
  const at::Tensor joined = outputs.size() == 1 ? outputs.front() : at::cat(outputs, 1);
  return block.merge.weight.defined() ? convolve(block.merge, joined, block.rectifies, features) : joined;
}

void Network::freeze(Layer& layer, at::ScalarType type, std::size_t batch) {
  if (!layer.weight.defined()) {
    return;
  }
  if (const Norm norm = std::exchange(layer.norm, {}); norm.weight.defined()) {
    const at::Tensor factors = norm.weight / (norm.variance + norm_epsilon).sqrt();
    layer.weight = layer.weight * (layer.weight.dim() == 4 ? factors.view({-1, 1, 1, 1}) : factors.view({-1, 1}));
    layer.bias = norm.bias - norm.mean * factors;
  }
  layer.weight = (layer.weight * layer.scale).to(type);
  layer.bias = (layer.bias * layer.scale).to(type);
  layer.scale = 1;
  if (can_fuse(layer.weight)) {
    layer.weight = packed(layer.weight, layer.padding, {layer.stride, layer.stride},
                          {static_cast<std::int64_t>(batch), layer.weight.size(1), layer.sides[0], layer.sides[1]});
  }
}

}  // namespace morphflow::neural
