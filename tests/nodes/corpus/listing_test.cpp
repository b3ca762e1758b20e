#include "tests/support/listing.hpp"

namespace morphflow::test {
namespace {

using testing::HasSubstr;

TEST_F(Listing, ARepeatedTrialCountsOnceAndIsReported) {
  EXPECT_EQ(photos("path,label,subject\na,bonafide,A\nb,morph,A\na,bonafide,A\ncopy/b,morph,A\n").size(), 2);
  EXPECT_EQ(notes, "2 rows repeat a trial and are left out, such as a.");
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
