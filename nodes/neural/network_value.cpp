#include "nodes/neural/network_value.hpp"

#include <torch/headeronly/version.h>

#include "engine/data/value.hpp"
#include "nodes/library.hpp"

namespace morphflow {

const neural::Backend& backend() {
  static const neural::Backend* const loaded =
      load_function<decltype(morphflow_backend)>("libmorphflow_torch.so", "morphflow_backend")();
  return *loaded;
}

neural::Arrays to_arrays(const std::map<std::string, Tensor>& tensors) {
  neural::Arrays arrays;
  for (const auto& [name, tensor] : tensors) {
    arrays[name] = {.shape = {tensor.shape().begin(), tensor.shape().end()},
                    .values = {std::make_shared<const Tensor>(tensor), tensor.values<float>().data()}};
  }
  return arrays;
}

std::map<std::string, Tensor> to_tensors(const neural::Arrays& arrays) {
  std::map<std::string, Tensor> tensors;
  for (const auto& [name, array] : arrays) {
    tensors[name] = Tensor::sharing({std::from_range, array.shape}, array.values);
  }
  return tensors;
}

neural::Model model_of(const Value& network, const Layout& planes) {
  return {.breadth = network.details.at("breadth"),
          .weights = to_arrays(network.arrays),
          .seed = network.details.at("seed"),
          .height = static_cast<std::int64_t>(planes.shape[1]),
          .width = static_cast<std::int64_t>(planes.shape[2]),
          .means = network.details.at("means"),
          .scales = network.details.at("scales")};
}

void expect_network_input(const Layout& planes) {
  if (!planes.is_fixed() || std::cmp_less(std::min(planes.shape[1], planes.shape[2]), neural::Model::least_side)) {
    throw InputError("the network takes aligned faces of at least {0} x {0} pixels, and these are {1}",
                     neural::Model::least_side, planes.shape_text())
        .at("in");
  }
}

void OnDevice::check_device() const {
  const std::string number = device_.starts_with("cuda:") ? device_.substr(5) : "";
  const bool names_gpu =
      !number.empty() && number.size() <= 2 && number.find_first_not_of("0123456789") == std::string::npos;
  if (!names_gpu && device_ != "auto" && device_ != "cpu" && device_ != "cuda") {
    throw InputError("the device is auto, cpu or cuda:N, not '{}'", device_).at("device");
  }
}

bool OnDevice::may_use_gpu() const {
#ifdef MORPHFLOW_CUDA
  return device_ != "cpu";
#else
  return device_.starts_with("cuda");
#endif
}

std::string OnDevice::torch_version() { return TORCH_VERSION; }

}  // namespace morphflow
