#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "nodes/corpus/people.hpp"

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

inline constexpr std::array side_names{"train", "validation", "test"};

// Each person's side by the `split` column, as an index of `side_names`. Throws InputError, naming the person, if it
// puts one on two sides.
Parts given_sides(const Rows& rows, const People& people);

// Whether a `fold` column with the wanted number of values decides the folds.
enum class GivenFolds : std::uint8_t { followed, ignored };

struct Folding {
  std::vector<std::string> names;
  Parts parts;
};

// Puts each person into one of `count` folds. Throws InputError if a column that it follows puts one into two.
Folding deal_folds(const Rows& rows, const People& people, std::size_t count, std::uint64_t seed,
                   GivenFolds given = GivenFolds::followed);

// Follows the rows' `split` column, and deals the people of the rows without one, `train` of them to training.
Split split_by_person(const Rows& rows, double train, std::uint64_t seed);

// A split for each fold, which it tests.
std::vector<Split> folds_by_person(const Rows& rows, std::size_t count, std::uint64_t seed,
                                   GivenFolds given = GivenFolds::followed);

// Moves a share of the training people to validation, unless the `split` column has already named some.
void hold_out_validation(Split& split, double share, std::uint64_t seed);

// "61 people (29 female, 32 male), 61 bona fide, 540 morphs"
std::string describe_side(const Rows& rows);

}  // namespace morphflow
