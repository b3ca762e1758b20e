#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace morphflow {

// Counts small whole numbers. Neighbouring pixels often fall into one bin, and would wait for each other's increment,
// so it keeps several tallies of each bin and takes them in turn.
class Histogram {
 public:
  explicit Histogram(std::size_t bins) : bins_(bins), tallies_(ways * bins) {}

  template <class Bin>
  void add(std::span<const Bin> bins) {
    std::array<std::uint32_t*, ways> tallies{};
    for (std::size_t way = 0; way < ways; ++way) {
      tallies[way] = &tallies_[way * bins_];
    }
    std::size_t i = 0;
    for (; i + ways <= bins.size(); i += ways) {
      for (std::size_t way = 0; way < ways; ++way) {
        ++tallies[way][bins[i + way]];
      }
    }
    for (; i < bins.size(); ++i) {
      ++tallies[0][bins[i]];
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> counts() const {
    std::vector<std::uint32_t> counts(bins_);
    for (std::size_t way = 0; way < ways; ++way) {
      std::ranges::transform(counts, std::span(tallies_).subspan(way * bins_), counts.begin(), std::plus());
    }
    return counts;
  }

 private:
  static constexpr std::size_t ways = 8;

  std::size_t bins_;
  std::vector<std::uint32_t> tallies_;
};

}  // namespace morphflow
