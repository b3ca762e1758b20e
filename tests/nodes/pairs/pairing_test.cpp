#include "nodes/pairs/pairing.hpp"

#include <gmock/gmock.h>

#include "nodes/corpus/split.hpp"
#include "tests/support/listing.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Pairs : public Listing {
 protected:
  std::vector<std::string> pairs(std::string_view text, std::size_t most = 5) {
    pairing = make_pairs(photos(text), most);
    std::vector<std::string> names;
    for (const RowPtr& pair : pairing.pairs) {
      EXPECT_EQ((*pair)["live"], pair->parents[1]->name());
      names.push_back(fmt::format("{} {} {}", pair->parents[0]->name(), (*pair)["live"], (*pair)["contributor"]));
    }
    return names;
  }

  Pairing pairing;
};

TEST_F(Pairs, DocumentsMeetTheLivePhotosOfTheirPeople) {
  EXPECT_THAT(pairs("path,label,subject,subject2,role\n"
                    "a,bonafide,A\na_live,bonafide,A,,live\nb,bonafide,B\nb_live,bonafide,B,,live\nc,bonafide,C\n"
                    "d,bonafide,D\nb+a,morph,B,A\na+c,morph,A,C\nc+d,morph,C,D\nx+y,morph,X,Y\n"),
              ElementsAre("a a_live ", "b b_live ", "b+a b_live first", "b+a a_live second", "a+c a_live first",
                          "c+d c first", "c+d d second"));
  EXPECT_EQ(pairing.lone_bona_fide, 2);
  EXPECT_EQ(pairing.lone_morphs, 1);
  EXPECT_EQ(pairing.with_sources, 1);
}

TEST_F(Pairs, WithoutLivePhotosNoPhotoMeetsItselfOrItsMorph) {
  const std::string list =
      "path,label,subject,subject2\n7d1.jpg,bonafide,7\n7d12.jpg,bonafide,7\n8d1.jpg,bonafide,8\n7d12_8d1.jpg,morph,7,"
      "8\n";
  EXPECT_THAT(pairs(list), ElementsAre("7d1.jpg 7d12.jpg ", "7d12.jpg 7d1.jpg ", "7d12_8d1.jpg 7d1.jpg first"));
  EXPECT_EQ(pairs("path,label,subject\na,bonafide,A\nb,bonafide,A\nc,bonafide,A\nd,bonafide,A\n", 2).size(), 4 * 2);
}

TEST_F(Pairs, FixedPairsAreKeptAndTheirDocumentsCountOnce) {
  const std::string list =
      "path,live,label,subject,subject2,attempt\n"
      "a,a1,bonafide,A\nb,b1,bonafide,B\nm,a1,morph,A,B,criminal\nm,b1,morph,A,B,accomplice\nm,x,morph,A,B,criminal\n";
  EXPECT_THAT(pairs(list), UnorderedElementsAre("a a1 ", "b b1 ", "m a1 first", "m b1 second", "m x unknown"));
  EXPECT_EQ((*pairing.pairs[3])["attempt"], "accomplice");
  EXPECT_EQ(photos(list).size(), 3);
  EXPECT_EQ((*photos(list).back())["attempt"], "");
}

TEST_F(Pairs, PairsOfNamelessPeopleStayWithTheirPhotos) {
  std::string list = "path,live,label\n";
  for (int i = 0; i < 40; ++i) {
    list += fmt::format("d{0},l{0},bonafide\nm{0},l{0},morph\n", i);
  }
  pairs(list);
  const Split split = split_by_person(pairing.pairs, 0.5, 1);
  EXPECT_GE(split.test.size(), 30);
  for (const RowPtr& pair : split.test) {
    EXPECT_EQ(std::ranges::count(split.train, pair->parents[1], [](const RowPtr& row) { return row->parents[1]; }), 0);
  }
}

TEST_F(Pairs, ARepeatedPairCountsOnce) {
  EXPECT_EQ(pairs("path,live,label\na,b,bonafide\na,c,bonafide\na,b,bonafide\n").size(), 2);
}

TEST_F(Pairs, AMorphMeetsTheLivePhotosThatOnlyBonaFideLinesName) {
  EXPECT_THAT(pairs("path,live,label,subject,subject2\na,a1,bonafide,A\nb,b1,bonafide,B\nm,,morph,A,B\n"),
              ElementsAre("a a1 ", "b b1 ", "m a1 first", "m b1 second"));
}

TEST_F(Pairs, APhotoIsNoSourceOfAMorphWhoseNameOnlyEndsLikeIts) {
  EXPECT_THAT(pairs("path,label,subject,subject2\n"
                    "1-11,bonafide,1\n1-12,bonafide,1\n21-11,bonafide,21\nM_21-11_1-12,morph,21,1\n"),
              ElementsAre("1-11 1-12 ", "1-12 1-11 ", "M_21-11_1-12 1-11 second"));
}

}  // namespace
}  // namespace morphflow::test
