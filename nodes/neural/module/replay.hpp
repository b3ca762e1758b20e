#pragma once

#include <functional>

#include <ATen/core/Tensor.h>

namespace morphflow::neural {

// Its result may depend on the shapes of its inputs, and on the values of these and of tensors that never move. It must
// not read a value back from the device.
using Routine = std::function<at::Tensor(at::TensorList inputs)>;

// The same work on a GPU, with inputs from anywhere and its result on the host. A step of this network is thousands of
// kernels that take longer to launch than to run, so they are recorded as one CUDA graph for each shape of the inputs.
// Calls from several threads take turns.
Routine replayed_on_gpu(at::Device device, Routine work);

}  // namespace morphflow::neural
