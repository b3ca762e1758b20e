#pragma once

#include <cstdint>
#include <span>

#include "engine/data/tensor.hpp"
#include "nodes/selection/estimator.hpp"

namespace morphflow {

// Mutual information over Fraser and Swinney's adaptive partition. The plane of two features' ranks is quartered, and
// each quarter again, for as long as a chi-square test at the 20 % level finds structure in a cell's 4 or 16 parts.
// For I(f;s), structure is rows that are spread unevenly; for I(f,s;c), it is a share of morphs that is uneven.
class Fraser final : public Estimator {
 public:
  // The finest cells lie on a grid of this many quantiles.
  static constexpr std::size_t side = 32;

  Fraser(const Tensor& table, std::span<const std::uint8_t> labels);

  void choose(std::size_t feature) override { chosen_.push_back(feature); }
  [[nodiscard]] Block shared(std::size_t block, std::size_t chosen) const override;
  [[nodiscard]] Block conditional(std::size_t block, std::size_t chosen) const override;

 private:
  [[nodiscard]] std::span<const std::uint8_t> places_of(std::size_t feature) const {
    return places_.slice<std::uint8_t>(feature);
  }

  // Features x rows: each value's place on the grid.
  Tensor places_;
  std::vector<std::uint8_t> labels_;
  std::vector<std::size_t> chosen_;
};

}  // namespace morphflow
