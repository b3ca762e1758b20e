#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/data/row.hpp"

namespace morphflow {

// Rows in sides that share no person.
struct Split {
  Rows train{};
  Rows validation{};
  Rows test{};
  // The rows whose people fell on different sides.
  std::size_t lost = 0;
  // The name of the fold that is tested, if it is one of several.
  std::string fold{};
};

// Follows the rows' `split` column, and deals the people of the rows without one, `train` of them to training. Throws
// InputError, naming the person, if the column puts one on two sides.
Split split_by_person(const Rows& rows, double train, std::uint64_t seed);

// A split for each fold, which it tests. The folds are those of the `fold` column if it has `count` of them.
std::vector<Split> folds_by_person(const Rows& rows, std::size_t count, std::uint64_t seed);

// Moves a share of the training people to validation, unless the `split` column has already named some.
void hold_out_validation(Split& split, double share, std::uint64_t seed);

// "61 people (29 female, 32 male), 61 bona fide, 540 morphs"
std::string describe_side(const Rows& rows);

}  // namespace morphflow
