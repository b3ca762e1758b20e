#include "engine/data/row.hpp"

#include <gmock/gmock.h>

#include "engine/data/errors.hpp"
#include "engine/data/footprint.hpp"
#include "engine/data/random.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RowPtr photo(const std::string& content, std::vector<Person> people, Attributes attributes = {}) {
  return std::make_shared<const Row>(
      Row{.id = Digest::of(content), .attributes = std::move(attributes), .people = std::move(people)});
}

TEST(Digest, FramesItsParts) { EXPECT_NE(digest_of("ab", "c"), digest_of("a", "bc")); }

TEST(Random, IsSplitMix64) {
  // The first outputs of the reference implementation from the seed 1234567.
  Random random(Digest{.low = 1234567});
  EXPECT_EQ(random.bits(), 6457827717110365317U);
  EXPECT_EQ(random.bits(), 3203168211198807973U);
}

TEST(Row, AChildHasItsParentsPeopleAndDependsOnTheirOrder) {
  const RowPtr a = photo("a", {{.subject = "ann"}});
  const RowPtr b = photo("b", {{.subject = "bo"}, {.subject = "ann"}});
  const Row child = Row::child_of({a, b}, {});
  EXPECT_THAT(child.people, ElementsAre(Person{"ann"}, Person{"bo"}));
  EXPECT_NE(child.id, Row::child_of({b, a}, {}).id);
}

TEST(Row, AnAddressFollowsOnlyWhatIsRead) {
  const Reads reads{.attributes = {"label"}};
  const Digest address = reads.address_of(*photo("a", {}, {{"label", "morph"}, {"path", "here"}}));
  EXPECT_EQ(address, reads.address_of(*photo("a", {}, {{"path", "there"}, {"label", "morph"}})));
  EXPECT_NE(address, reads.address_of(*photo("a", {}, {{"label", "bonafide"}})));
}

TEST(RowFile, RefusesBytesThatChangedAfterPlanning) {
  const Scratch scratch;
  scratch.write("a", "new");
  const RowFile file{.path = scratch / "a", .digest = Digest::of("old")};
  EXPECT_THAT(error_of<RunError>([&] { return file.read(); }), HasSubstr("changed during the run"));
}

TEST(Footprint, EqualSubjectsAreOnePersonUnlessBothStateDifferentPopulations) {
  const Footprint london({photo("a", {{"007", "london"}})});
  EXPECT_EQ(london.shared_with(*photo("b", {{"007", "london"}})), "person 007");
  EXPECT_EQ(london.shared_with(*photo("b", {{"007", ""}})), "person 007");
  EXPECT_EQ(london.shared_with(*photo("b", {{"007", "canada"}})), std::nullopt);
  EXPECT_EQ(Footprint({photo("a", {{"007", ""}})}).shared_with(*photo("b", {{"007", "canada"}})), "person 007");
}

TEST(Footprint, SeesTheSameContentUnderAnotherNameAndInAParent) {
  const Footprint seen({photo("a", {})});
  const RowPtr copy = photo("a", {}, {{"path", "copy.jpg"}});
  EXPECT_EQ(seen.shared_with(Row::child_of({photo("b", {}), copy}, {})), "the content of copy.jpg");
}

}  // namespace
}  // namespace morphflow::test
