#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace morphflow {

// Estimates mutual informations, in bits, between the features f of a table, its class c, and features s that have been
// chosen. It works on blocks of neighbouring features. Its const members are thread-safe.
class Estimator {
 public:
  static constexpr std::size_t block_size = 16;

  // A number for each feature of a block. Those past the last feature mean nothing.
  using Block = std::array<double, block_size>;

  struct Feature {
    // I(f;c)
    double relevance = 0;
    // H(f), which is 0 only if it is constant.
    double entropy = 0;
  };

  virtual ~Estimator() = default;

  [[nodiscard]] const std::vector<Feature>& features() const { return features_; }

  // `chosen` below counts the calls of this from 0.
  virtual void choose(std::size_t feature) = 0;
  // I(f;s)
  [[nodiscard]] virtual Block shared(std::size_t block, std::size_t chosen) const = 0;
  // I(f;c|s)
  [[nodiscard]] virtual Block conditional(std::size_t block, std::size_t chosen) const = 0;

 protected:
  std::vector<Feature> features_;
};

}  // namespace morphflow
