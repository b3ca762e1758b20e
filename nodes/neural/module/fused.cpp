#include "nodes/neural/module/fused.hpp"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace morphflow::neural {
namespace {

const std::vector<std::int64_t> undilated{1, 1};
constexpr std::int64_t one_group = 1;

// They are in no header, only in the dispatcher.
c10::IValue call(const char* name, const char* overload, std::vector<c10::IValue> arguments) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
  return arguments.front();
}

}  // namespace

bool can_fuse(const at::Tensor& weight) {
  return weight.is_cpu() && weight.dim() == 4 && at::hasMKLDNN() &&
         (weight.scalar_type() == at::kFloat || call("mkldnn::_is_mkldnn_bf16_supported", "", {}).toBool());
}

at::Tensor packed(const at::Tensor& weight, at::IntArrayRef padding, at::IntArrayRef stride, at::IntArrayRef input) {
  return call("mkldnn::_reorder_convolution_weight", "", {weight, padding, stride, undilated, one_group, input})
      .toTensor();
}

at::Tensor fused_convolution(const at::Tensor& input, const at::Tensor& packed_weight, const at::Tensor& bias,
                             at::IntArrayRef padding, at::IntArrayRef stride, bool rectifies,
                             const at::Tensor& shortcut) {
  const c10::List<std::optional<at::Scalar>> no_scalars;
  const char* after = rectifies ? "relu" : "none";
  if (!shortcut.defined()) {
    return call("mkldnn::_convolution_pointwise", "",
                {input, packed_weight, bias, padding, stride, undilated, one_group, after, no_scalars, {}})
        .toTensor();
  }
  return call("mkldnn::_convolution_pointwise_", "binary",
              {shortcut,
               input,
               packed_weight,
               bias,
               padding,
               stride,
               undilated,
               one_group,
               "add",
               {},
               rectifies ? after : c10::IValue(),
               no_scalars,
               {}})
      .toTensor();
}

}  // namespace morphflow::neural
