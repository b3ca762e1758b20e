#include "nodes/corpus/split.hpp"

#include <gmock/gmock.h>

#include "engine/data/errors.hpp"
#include "engine/data/footprint.hpp"
#include "engine/data/random.hpp"
#include "nodes/corpus/trial.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::HasSubstr;

RowPtr trial(const std::string& subject, const std::string& subject2 = "", Attributes attributes = {}) {
  attributes.set("path", subject + "_" + subject2);
  attributes.set("label", subject2.empty() ? "bonafide" : "morph");
  attributes.set("subject", subject);
  attributes.set("subject2", subject2);
  Row row = make_trial(std::move(attributes), "test");
  row.id = Digest::of(row.attributes.text());
  return std::make_shared<const Row>(std::move(row));
}

// Women are even and men are odd, and each is morphed with the next three of their gender.
Rows corpus(int people) {
  Rows rows;
  for (int person = 0; person < people; ++person) {
    rows.push_back(trial(std::to_string(person), "", {{"gender", person % 2 == 0 ? "female" : "male"}}));
    for (int other = person + 2; other < std::min(people, person + 8); other += 2) {
      rows.push_back(trial(std::to_string(person), std::to_string(other)));
    }
  }
  return rows;
}

bool are_disjoint(const Rows& rows, const Rows& others) {
  const Footprint footprint(rows);
  return std::ranges::none_of(others, [&](const RowPtr& row) { return footprint.shared_with(*row).has_value(); });
}

std::set<RowPtr> as_set(const Rows& rows) { return {std::from_range, rows}; }

TEST(Split, IsBalancedEvenWhereALosslessOneWouldNotBe) {
  const Split split = split_by_person(corpus(100), 0.6, 1);
  EXPECT_THAT(describe_side(split.train), testing::StartsWith("60 people (30 female, 30 male), 60 bona fide"));
  // Dealing at random would lose half of the 288 morphs.
  EXPECT_GT(split.lost, 0);
  EXPECT_LT(split.lost, 40);
}

TEST(Split, NeverSharesAPersonAndIgnoresTheOrderOfRows) {
  Random random(Digest::of("splits"));
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Rows rows = corpus(static_cast<int>(10 + random.below(60)));
    const double share = random.uniform(0.2, 0.8);
    Split split = split_by_person(rows, share, seed);
    random.shuffle(rows);
    ASSERT_EQ(as_set(split_by_person(rows, share, seed).test), as_set(split.test));
    hold_out_validation(split, 0.3, seed);
    ASSERT_TRUE(are_disjoint(split.train, split.test) && are_disjoint(split.validation, split.test) &&
                are_disjoint(split.train, split.validation));
    ASSERT_EQ(split.train.size() + split.validation.size() + split.test.size() + split.lost, rows.size());
  }
}

TEST(Split, FoldsTestEveryPersonOnce) {
  std::size_t bona_fide = 0;
  for (const Split& fold : folds_by_person(corpus(53), 5, 1)) {
    EXPECT_TRUE(are_disjoint(fold.train, fold.test));
    const auto count = std::ranges::count_if(fold.test, [](const RowPtr& row) { return !is_morph(*row); });
    EXPECT_THAT(count, testing::AnyOf(10, 11));
    bona_fide += count;
  }
  EXPECT_EQ(bona_fide, 53);
}

TEST(Split, FollowsItsColumnAlsoForAPersonsOtherRows) {
  const Rows rows{trial("a", "", {{"split", "test"}}), trial("b", "", {{"split", "train"}}),
                  trial("a", "", {{"role", "live"}})};
  EXPECT_EQ(split_by_person(rows, 0.9, 1).test, (Rows{rows[0], rows[2]}));
}

TEST(Split, AColumnThatPutsASecondContributorOnBothSidesIsRefused) {
  const Rows rows{trial("ann", "", {{"split", "test"}}), trial("bo", "ann", {{"split", "train"}})};
  EXPECT_THAT(error_of<InputError>([&] { split_by_person(rows, 0.6, 1); }),
              HasSubstr("person ann is in split test (ann_) and in split train (bo_ann)"));
}

TEST(Split, PeopleOfDifferentPopulationsAreDifferent) {
  const Rows rows{trial("1", "", {{"split", "test"}, {"population", "a"}}),
                  trial("1", "", {{"split", "train"}, {"population", "b"}})};
  EXPECT_EQ(split_by_person(rows, 0.6, 1).train, Rows{rows[1]});
}

}  // namespace
}  // namespace morphflow::test
