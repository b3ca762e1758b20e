#include "nodes/classifiers/neighbours.hpp"

#include <array>

#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/balance.hpp"

namespace morphflow {
namespace {

// In standard deviations. It keeps the vote of an identical row finite.
constexpr double least_distance = 1e-3;

}  // namespace

Value fit_neighbours(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     std::size_t count) {
  return {.type = "neighbours",
          .arrays = {{"rows", features}, {"labels", Tensor::from(labels)}},
          .details = {{"count", std::min(count, labels.size())}, {"morph_weight", morph_weight}}};
}

Scorer neighbours_scorer(const Value& model) {
  return [distances = Distances(model.arrays.at("rows")), labels = model.arrays.at("labels").to_vector<std::uint8_t>(),
          count = model.details.at("count").get<std::size_t>(),
          weight = model.details.at("morph_weight").get<double>()](std::span<const float> row) {
    const std::vector<float> squared = distances.squared_from(row);
    std::vector<std::size_t> nearest(count);
    std::ranges::partial_sort_copy(std::views::iota(0UZ, squared.size()), nearest, [&](std::size_t a, std::size_t b) {
      return std::pair(squared[a], a) < std::pair(squared[b], b);
    });
    std::array<double, 2> votes{};
    for (const std::size_t neighbour : nearest) {
      votes.at(labels[neighbour]) += 1 / (std::sqrt(squared[neighbour]) + least_distance);
    }
    return weighted_share(votes[1], votes[0], weight);
  };
}

}  // namespace morphflow
