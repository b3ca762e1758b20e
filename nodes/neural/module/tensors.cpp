#include "nodes/neural/module/tensors.hpp"

#include <bit>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

namespace morphflow::neural {
namespace {

at::Device find_device(const std::string& name) {
  const int gpus = at::hasCUDA() ? static_cast<int>(at::detail::getCUDAHooks().deviceCount()) : 0;
  if (name == "auto") {
    return gpus > 0 ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);
  }
  const at::Device device(name == "cuda" ? "cuda:0" : name);
  if (device.is_cuda() && device.index() >= gpus) {
    throw std::runtime_error(
        "there is no device " + name + ": " +
        (at::detail::getCUDAHooks().isBuilt()
             ? "this machine has " + std::to_string(gpus) + " GPUs that CUDA can use"
             : std::string("this build has no CUDA; make one with `MORPHFLOW_CUDA=1 tools/setup`")));
  }
  return device;
}

bool has_bfloat16(at::Device device) {
  if (device.is_cuda()) {
    return at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
  }
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

at::ScalarType type_for(Precision precision, at::Device device) {
  const bool is_mixed = precision == Precision::automatic ? has_bfloat16(device) : precision == Precision::bfloat16;
  return is_mixed ? at::kBFloat16 : at::kFloat;
}

// To the nearest, and ties to even. LibTorch's conversion has a branch for NaN that keeps it from being vectorised.
std::uint16_t bfloat16_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return static_cast<std::uint16_t>((bits + 0x7FFFU + ((bits >> 16U) & 1U)) >> 16U);
}

// A line at a time, so that what is written stays in the nearest cache.
template <class T, class Convert>
void interleave(const Model& model, Planes planes, T* pixels, const Convert& convert) {
  const std::size_t channels = model.means.size();
  const std::size_t width = model.width;
  std::vector<T> line(width);
  for (std::int64_t y = 0; y < model.height; ++y, pixels += width * channels) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const float mean = model.means[channel];
      const float scale = model.scales[channel];
      std::ranges::transform(planes.subspan((channel * model.height + y) * width, width), line.begin(),
                             [&](float value) { return convert((value - mean) * scale); });
      for (std::size_t x = 0; x < width; ++x) {
        pixels[x * channels + channel] = line[x];
      }
    }
  }
}

}  // namespace

at::Tensor view_of(const Array& array) { return at::from_blob(const_cast<float*>(array.values.get()), array.shape); }

Array to_array(const at::Tensor& tensor) {
  const auto owner = std::make_shared<const at::Tensor>(tensor.detach().contiguous().cpu());
  return {.shape = owner->sizes().vec(), .values = {owner, owner->const_data_ptr<float>()}};
}

at::Generator generator_for(std::uint64_t seed, std::uint64_t purpose) {
  // The Mersenne twister takes only the low 32 bits, so both numbers are folded into them.
  return at::detail::createCPUGenerator(((seed * 0x9E3779B97F4A7C15U + purpose) * 0xBF58476D1CE4E5B9U) >> 32U);
}

Placement::Placement(const Hardware& hardware)
    : device(find_device(hardware.device)), type(type_for(hardware.precision, device)), threads(hardware.threads) {
  if (device.is_cuda()) {
    // Otherwise cuDNN picks kernels that do not repeat, and takes float32 to mean 10 bits.
    at::globalContext().setDeterministicCuDNN(true);
    at::globalContext().setAllowTF32CuDNN(false);
  }
}

void Placement::occupy() const {
  if (at::get_num_threads() != threads) {
    at::set_num_threads(threads);
  }
}

std::string Placement::text() const {
  return device.str() + (type == at::kFloat ? ", float32" : ", bfloat16") +
         (device.is_cpu() ? ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads") : "");
}

Routine Placement::hosted(Routine work) const {
  return device.is_cuda() ? replayed_on_gpu(device, std::move(work)) : std::move(work);
}

Staging::Staging(const Model& model, const Placement& placement, std::size_t photos)
    : model_(&model),
      device_(placement.device),
      pixels_(at::empty({static_cast<std::int64_t>(photos), model.height, model.width, std::ssize(model.means)},
                        at::TensorOptions(placement.type).pinned_memory(device_.is_cuda()))) {}

void Staging::put(std::size_t index, Planes planes) const {
  if (std::ssize(planes) != pixels_.stride(0)) {
    throw std::logic_error("a photo does not have the shape that the network takes");
  }
  const std::size_t first = index * planes.size();
  if (pixels_.scalar_type() == at::kFloat) {
    interleave(*model_, planes, pixels_.data_ptr<float>() + first, [](float value) { return value; });
  } else {
    interleave(*model_, planes, static_cast<std::uint16_t*>(pixels_.data_ptr()) + first,
               [](float value) { return bfloat16_bits(value); });
  }
}

at::Tensor Staging::send(std::size_t count) const {
  at::Tensor photos = pixels_.to(device_);
  if (std::cmp_not_equal(count, photos.size(0))) {
    photos =
        photos.index_select(0, at::arange(static_cast<std::int64_t>(count), at::TensorOptions(device_).dtype(at::kLong))
                                   .remainder_(photos.size(0)));
  }
  return photos.permute({0, 3, 1, 2});
}

}  // namespace morphflow::neural
