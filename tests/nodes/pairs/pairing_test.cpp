#include "nodes/pairs/pairing.hpp"

#include <gmock/gmock.h>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/manifest.hpp"
#include "nodes/corpus/split.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

// A file's content is its name, without any folder.
class Listing : public testing::Test, public Planning {
 public:
  void identify_files(std::span<Row> rows) override {
    for (Row& row : rows) {
      std::ranges::for_each(row.files, [](RowFile& file) { file.digest = Digest::of(file.path.filename().string()); });
    }
  }
  void note(std::string text) override { notes += text; }

 protected:
  Rows photos(std::string_view text) {
    scratch.write("list.csv", text);
    std::vector<Row> lines = read_manifest(scratch / "list.csv", "list");
    identify_files(lines);
    return photos_of(std::move(lines), *this);
  }

  std::vector<std::string> pairs(std::string_view text, std::size_t most = 5) {
    pairing = make_pairs(photos(text), most);
    std::vector<std::string> names;
    for (const RowPtr& pair : pairing.pairs) {
      EXPECT_EQ((*pair)["live"], pair->parents[1]->name());
      names.push_back(fmt::format("{} {} {}", pair->parents[0]->name(), (*pair)["live"], (*pair)["contributor"]));
    }
    return names;
  }

  std::string refusal(std::string_view text) {
    return error_of<InputError>([&] { photos(text); });
  }

  Scratch scratch;
  std::string notes;
  Pairing pairing;
};

TEST_F(Listing, DocumentsMeetTheLivePhotosOfTheirPeople) {
  EXPECT_THAT(pairs("path,label,subject,subject2,role\n"
                    "a,bonafide,A\na_live,bonafide,A,,live\nb,bonafide,B\nb_live,bonafide,B,,live\nc,bonafide,C\n"
                    "d,bonafide,D\nb+a,morph,B,A\na+c,morph,A,C\nc+d,morph,C,D\nx+y,morph,X,Y\n"),
              ElementsAre("a a_live ", "b b_live ", "b+a b_live first", "b+a a_live second", "a+c a_live first",
                          "c+d c first", "c+d d second"));
  EXPECT_EQ(pairing.lone_bona_fide, 2);
  EXPECT_EQ(pairing.lone_morphs, 1);
  EXPECT_EQ(pairing.with_sources, 1);
}

TEST_F(Listing, WithoutLivePhotosNoPhotoMeetsItselfOrItsMorph) {
  const std::string list =
      "path,label,subject,subject2\n7d1.jpg,bonafide,7\n7d12.jpg,bonafide,7\n8d1.jpg,bonafide,8\n7d12_8d1.jpg,morph,7,"
      "8\n";
  EXPECT_THAT(pairs(list), ElementsAre("7d1.jpg 7d12.jpg ", "7d12.jpg 7d1.jpg ", "7d12_8d1.jpg 7d1.jpg first"));
  EXPECT_EQ(pairs("path,label,subject\na,bonafide,A\nb,bonafide,A\nc,bonafide,A\nd,bonafide,A\n", 2).size(), 4 * 2);
}

TEST_F(Listing, FixedPairsAreKeptAndTheirDocumentsCountOnce) {
  const std::string list =
      "path,live,label,subject,subject2,attempt\n"
      "a,a1,bonafide,A\nb,b1,bonafide,B\nm,a1,morph,A,B,criminal\nm,b1,morph,A,B,accomplice\nm,x,morph,A,B,criminal\n";
  EXPECT_THAT(pairs(list), UnorderedElementsAre("a a1 ", "b b1 ", "m a1 first", "m b1 second", "m x unknown"));
  EXPECT_EQ((*pairing.pairs[3])["attempt"], "accomplice");
  EXPECT_EQ(photos(list).size(), 3);
  EXPECT_EQ((*photos(list).back())["attempt"], "");
}

TEST_F(Listing, PairsOfNamelessPeopleStayWithTheirPhotos) {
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

TEST_F(Listing, ARepeatedTrialCountsOnceAndIsReported) {
  EXPECT_EQ(photos("path,label,subject\na,bonafide,A\nb,morph,A\na,bonafide,A\ncopy/b,morph,A\n").size(), 2);
  EXPECT_EQ(notes, "2 rows repeat a trial and are left out, such as a.");
  EXPECT_EQ(pairs("path,live,label\na,b,bonafide\na,c,bonafide\na,b,bonafide\n").size(), 2);
}

TEST_F(Listing, LinesThatContradictEachOtherAreRefused) {
  EXPECT_THAT(refusal("path,label,dataset\na,bonafide,x\ncopy/a,morph,y\n"),
              HasSubstr("a and copy/a are the same photo, as bonafide and as morph"));
  EXPECT_THAT(refusal("path,subject\na,A\na,B\n"), HasSubstr("a is listed twice, with the subjects 'A' and 'B'"));
  EXPECT_THAT(refusal("path,split\na,train\na,test\n"), HasSubstr("with the split 'test' and 'train'"));
  EXPECT_THAT(refusal("path,live,label\na,a,bonafide\n"), HasSubstr("that photo itself"));
  EXPECT_THAT(refusal("path,live,label\na,m,bonafide\nm,b,morph\n"), HasSubstr("is the morph m"));
  EXPECT_THAT(refusal("path,live,label,subject\na,l,bonafide,A\nb,l,bonafide,B\n"), HasSubstr("both 'A' and 'B'"));
}

}  // namespace
}  // namespace morphflow::test
