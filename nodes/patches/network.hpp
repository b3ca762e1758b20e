#pragma once

#include <cstdint>
#include <functional>

#include "engine/data/value.hpp"

// A perceptron that judges each patch of a face by itself, and learns from faces whose label is known only as a whole.
namespace morphflow {

struct PatchRegimen {
  std::vector<int> hidden{};
  std::size_t epochs = 0;
  // So many patches of a face are judged together, by the mean of their evidence.
  std::size_t bag = 0;
  std::uint64_t seed = 0;
};

// `faces` is faces x statistics x rows x columns, and has both labels, of which 1 is a morph. It calls `after_epoch`
// with the epochs done and the last one's mean loss.
Value fit_patch_network(Tensor faces, std::span<const std::uint8_t> labels, const PatchRegimen& regimen,
                        const std::function<void(std::size_t, double)>& after_epoch);

// From statistics x rows x columns to a tensor of the kind `evidence`.
Tensor patch_evidence(const Value& network, const Tensor& face);

}  // namespace morphflow
