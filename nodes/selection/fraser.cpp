#include "nodes/selection/fraser.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "nodes/learning/binning.hpp"

namespace morphflow {
namespace {

constexpr std::size_t side = Fraser::side;
// The 80th percentile of chi-square, by degrees of freedom.
constexpr std::array<double, 16> critical{0,      1.642,  3.219,  4.642,  5.989,  7.289,  8.558,  9.803,
                                          11.030, 12.242, 13.442, 14.631, 15.812, 16.985, 18.151, 19.311};
// The test means nothing with fewer rows to a part.
constexpr double least_rows_per_part = 2;

struct Cell {
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t size = side;

  [[nodiscard]] Cell part(std::size_t index, std::size_t per_side) const {
    const std::size_t step = size / per_side;
    return {.x = x + index % per_side * step, .y = y + index / per_side * step, .size = step};
  }
};

// The rows and the morphs in any rectangle of the grid, from a table of running sums.
class Grid {
 public:
  struct Count {
    double rows;
    double morphs;
  };

  Grid(std::span<const std::uint8_t> x, std::span<const std::uint8_t> y, std::span<const std::uint8_t> labels) {
    for (std::size_t row = 0; row < labels.size(); ++row) {
      sums_[y[row] + 1][x[row] + 1] += 1 + (std::uint64_t{labels[row]} << 32U);
    }
    for (std::size_t line = 1; line <= side; ++line) {
      std::uint64_t running = 0;
      for (std::size_t column = 1; column <= side; ++column) {
        running += sums_[line][column];
        sums_[line][column] = running + sums_[line - 1][column];
      }
    }
  }

  [[nodiscard]] Count in(Cell cell) const { return between(cell.x, cell.x + cell.size, cell.y, cell.y + cell.size); }

  // The rows that the cell would hold if the two features were independent, times the number of rows.
  [[nodiscard]] double margins_of(Cell cell) const {
    return between(cell.x, cell.x + cell.size, 0, side).rows * between(0, side, cell.y, cell.y + cell.size).rows;
  }

 private:
  [[nodiscard]] Count between(std::size_t left, std::size_t right, std::size_t top, std::size_t bottom) const {
    const std::uint64_t both = sums_[bottom][right] - sums_[bottom][left] - sums_[top][right] + sums_[top][left];
    return {.rows = 1.0 * static_cast<std::uint32_t>(both), .morphs = 1.0 * static_cast<std::uint32_t>(both >> 32U)};
  }

  // Rows in the lower half of each word, and morphs in the upper.
  std::array<std::array<std::uint64_t, side + 1>, side + 1> sums_{};
};

// What the partition is after. A part's misfit is its term of the chi-square sum, or NaN if it cannot hold a row.
struct Dependence {
  static double misfit(const Grid& grid, Cell whole, Cell part) {
    const double expected = grid.in(whole).rows * grid.margins_of(part) / grid.margins_of(whole);
    const double gap = grid.in(part).rows - expected;
    return gap * gap / expected;
  }

  static double bits(const Grid& grid, Cell cell) {
    const double rows = grid.in(cell).rows;
    return rows * std::log2(rows * grid.in({}).rows / grid.margins_of(cell));
  }
};

struct ClassDependence {
  static double misfit(const Grid& grid, Cell whole, Cell part) {
    const double share = grid.in(whole).morphs / grid.in(whole).rows;
    const auto [rows, morphs] = grid.in(part);
    const double gap = morphs - rows * share;
    return gap * gap / (rows * std::max(share * (1 - share), 1e-30));
  }

  static double bits(const Grid& grid, Cell cell) {
    const Grid::Count all = grid.in({});
    const Grid::Count here = grid.in(cell);
    const auto term = [&](double count, double of_all) {
      return count > 0 ? count * std::log2(count * all.rows / (here.rows * of_all)) : 0;
    };
    return term(here.morphs, all.morphs) + term(here.rows - here.morphs, all.rows - all.morphs);
  }
};

template <class Aim>
bool has_structure(const Grid& grid, Cell cell) {
  for (std::size_t per_side = 2; per_side <= std::min<std::size_t>(4, cell.size); per_side *= 2) {
    double chi_square = 0;
    std::size_t parts = 0;
    for (std::size_t index = 0; index < per_side * per_side; ++index) {
      const double misfit = Aim::misfit(grid, cell, cell.part(index, per_side));
      parts += std::isnan(misfit) ? 0 : 1;
      chi_square += std::isnan(misfit) ? 0 : misfit;
    }
    // Where ties leave one part with all the rows, there is nothing to test yet.
    if (parts == 1 || (chi_square > critical.at(parts - 1) &&
                       grid.in(cell).rows >= least_rows_per_part * static_cast<double>(parts))) {
      return true;
    }
  }
  return false;
}

template <class Aim>
double sum_over_partition(const Grid& grid, Cell cell) {
  const double rows = grid.in(cell).rows;
  if (rows < 2 * least_rows_per_part || !has_structure<Aim>(grid, cell)) {
    return rows > 0 ? Aim::bits(grid, cell) : 0;
  }
  double sum = 0;
  for (std::size_t index = 0; index < 4; ++index) {
    sum += sum_over_partition<Aim>(grid, cell.part(index, 2));
  }
  return sum;
}

template <class Aim>
double information(std::span<const std::uint8_t> x, std::span<const std::uint8_t> y,
                   std::span<const std::uint8_t> labels) {
  return std::max(sum_over_partition<Aim>(Grid(x, y, labels), {}), 0.0) / static_cast<double>(labels.size());
}

}  // namespace

Fraser::Fraser(const Tensor& table, std::span<const std::uint8_t> labels)
    : places_(Tensor::of<std::uint8_t>({table.shape()[1], labels.size()})), labels_(labels.begin(), labels.end()) {
  const BinnedTable binned(table, side);
  const std::vector<std::uint8_t> constant(labels.size());
  features_.resize(binned.columns());
  tbb::parallel_for(0UZ, features_.size(), [&](std::size_t feature) {
    // Equal values lie together at their middle rank.
    std::array<std::size_t, side> counts{};
    std::ranges::for_each(binned.column(feature), [&](std::uint8_t bin) { ++counts.at(bin); });
    std::array<std::uint8_t, side> place_of_bin{};
    for (std::size_t bin = 0, before = 0; before < labels.size(); before += counts.at(bin++)) {
      place_of_bin.at(bin) = static_cast<std::uint8_t>(side * (2 * before + counts.at(bin)) / (2 * labels.size()));
    }
    std::ranges::transform(binned.column(feature), &places_.values<std::uint8_t>()[feature * labels.size()],
                           [&](std::uint8_t bin) { return place_of_bin.at(bin); });
    Feature& own = features_[feature];
    own.relevance = information<ClassDependence>(places_of(feature), constant, labels);
    for (const std::size_t count : counts) {
      const double share = static_cast<double>(count) / static_cast<double>(labels.size());
      own.entropy -= count > 0 ? share * std::log2(share) : 0;
    }
  });
}

Estimator::Block Fraser::shared(std::size_t block, std::size_t chosen) const {
  Block bits{};
  for (std::size_t lane = 0; lane < std::min(block_size, features_.size() - block * block_size); ++lane) {
    bits[lane] = information<Dependence>(places_of(block * block_size + lane), places_of(chosen_[chosen]), labels_);
  }
  return bits;
}

// I(f;c|s) = I(f,s;c) - I(s;c)
Estimator::Block Fraser::conditional(std::size_t block, std::size_t chosen) const {
  Block bits{};
  for (std::size_t lane = 0; lane < std::min(block_size, features_.size() - block * block_size); ++lane) {
    const double joint =
        information<ClassDependence>(places_of(block * block_size + lane), places_of(chosen_[chosen]), labels_);
    bits[lane] = std::max(joint - features_[chosen_[chosen]].relevance, 0.0);
  }
  return bits;
}

}  // namespace morphflow
