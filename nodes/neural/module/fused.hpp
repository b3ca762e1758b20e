#pragma once

#include <ATen/core/Tensor.h>

// Convolutions for scoring on a processor, by the oneDNN operators that torch.compile uses there. Their weights are
// laid out for the kernel once, and what follows a convolution is done while its output is still in registers.
namespace morphflow::neural {

bool can_fuse(const at::Tensor& weight);

// For inputs of just this shape.
at::Tensor packed(const at::Tensor& weight, at::IntArrayRef padding, at::IntArrayRef stride, at::IntArrayRef input);

// `shortcut`, if there is one, is added before the rectifier, and is overwritten with the result.
at::Tensor fused_convolution(const at::Tensor& input, const at::Tensor& packed_weight, const at::Tensor& bias,
                             at::IntArrayRef padding, at::IntArrayRef stride, bool rectifies,
                             const at::Tensor& shortcut);

}  // namespace morphflow::neural
