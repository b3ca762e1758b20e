#pragma once

#include "engine/graph/declaration.hpp"
#include "nodes/neural/module/backend.hpp"

// Between the engine's values and the LibTorch module.
namespace morphflow {

// The first call loads the module.
const neural::Backend& backend();

// The arrays share the tensors' values, and the tensors are copies.
neural::Arrays to_arrays(const std::map<std::string, Tensor>& tensors);
std::map<std::string, Tensor> to_tensors(const neural::Arrays& arrays);

// A value of the kind `network`, for planes of this layout.
neural::Model model_of(const Value& network, const Layout& planes);

// Throws InputError, at `in`, unless these are planes that a network can take.
void expect_network_input(const Layout& planes);

// What the nodes that run a network have in common.
class OnDevice {
 protected:
  template <class N>
  static void declare_hardware(Declaration<N>& node) {
    using enum neural::Precision;
    node.param("device", &OnDevice::device_, "cpu, cuda:N, or auto: the first GPU if there is one.")
        .or_default("auto")
        .outside_key();
    node.choice("precision", &OnDevice::precision_, {{"auto", automatic}, {"float32", float32}, {"bfloat16", bfloat16}},
                "Of the convolutions. auto is bfloat16 where the device has instructions for it.");
    node.uses_library("LibTorch", torch_version());
  }

  void check_device() const;
  [[nodiscard]] bool may_use_gpu() const;
  [[nodiscard]] neural::Hardware hardware(int threads) const { return {device_, precision_, threads}; }

 private:
  static std::string torch_version();

  std::string device_;
  neural::Precision precision_{};
};

}  // namespace morphflow
