#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/data/row.hpp"

namespace morphflow {

// The people in some rows, numbered in an order that does not depend on the order of the rows. A row that names nobody
// counts as a person of its own, together with its copies.
class People {
 public:
  explicit People(const Rows& rows);

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const Digest& key(std::size_t person) const { return keys_[person]; }
  // One or more.
  [[nodiscard]] std::span<const std::size_t> in_row(std::size_t row) const { return in_row_[row]; }
  // The keys of its first and last person, as a Trial holds them.
  [[nodiscard]] std::array<std::uint64_t, 2> keys_in_row(std::size_t row) const {
    return {key(in_row(row).front()).low, key(in_row(row).back()).low};
  }

 private:
  std::vector<Digest> keys_;
  std::vector<std::vector<std::size_t>> in_row_;
};

// The part that each person is in, if any.
using Parts = std::vector<std::optional<std::size_t>>;

// Deals the people who have no part yet into parts of the given shares. Each part gets its share of every dataset,
// gender and ethnicity; within that balance, people who are in a morph together are kept together.
Parts deal(const Rows& rows, const People& people, Parts parts, const std::vector<double>& shares, std::uint64_t seed);

// The part that all of a row's people are in, if there is one.
std::optional<std::size_t> part_of_row(const People& people, const Parts& parts, std::size_t row);

}  // namespace morphflow
