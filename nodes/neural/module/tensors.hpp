#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include "nodes/neural/module/backend.hpp"
#include "nodes/neural/module/replay.hpp"

// Between the program's terms and LibTorch's.
namespace morphflow::neural {

using Tensors = std::map<std::string, at::Tensor>;

// Shares the values, so the array must outlive it.
at::Tensor view_of(const Array& array);
// Shares the values if they are row-major and on the host.
Array to_array(const at::Tensor& tensor);

// LibTorch's own generator is process-wide, so nothing here draws from it.
at::Generator generator_for(std::uint64_t seed, std::uint64_t purpose);

// Where networks run, and in what precision.
struct Placement {
  // Throws if there is no such device.
  explicit Placement(const Hardware& hardware);

  // Lets the kernels that this thread calls use `threads`.
  void occupy() const;
  [[nodiscard]] std::string text() const;
  // The work, made to take its inputs from the host or the device and to give its result on the host.
  [[nodiscard]] Routine hosted(Routine work) const;

  at::Device device;
  at::ScalarType type;
  int threads;
};

// Photos on their way to a device: standardised, channels last, and in the precision of the network.
class Staging {
 public:
  Staging(const Model& model, const Placement& placement, std::size_t photos);

  // Different indices may be put at once.
  void put(std::size_t index, Planes planes) const;
  // The photos on the device, repeated in turn until there are `count`.
  [[nodiscard]] at::Tensor send(std::size_t count) const;

 private:
  const Model* model_;
  at::Device device_;
  at::Tensor pixels_;
};

}  // namespace morphflow::neural
