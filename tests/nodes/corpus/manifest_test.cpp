#include "nodes/corpus/manifest.hpp"

#include <gmock/gmock.h>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Manifests : public testing::Test {
 protected:
  [[nodiscard]] Rows settled() const {
    std::vector<Row> rows = read_manifest(scratch / "list.csv", "list");
    settle_trials(rows);
    return share_rows(std::move(rows));
  }

  std::vector<std::string> read(std::string_view text) {
    scratch.write("list.csv", text);
    std::vector<std::string> rows;
    for (const RowPtr& row : settled()) {
      rows.push_back(fmt::format("{} {} {}+{} {} {}",
                                 row->file("path")->path.lexically_relative(scratch.path()).string(), (*row)["label"],
                                 (*row)["subject"], (*row)["subject2"], (*row)["split"], (*row)["age"]));
    }
    return rows;
  }

  std::string refusal(std::string_view text) {
    return error_of<InputError>([&] { read(text); });
  }

  Scratch scratch;
};

TEST_F(Manifests, ReadTheSameHoweverTheyAreSaved) {
  for (const char* text : {
           "path,label,subject,subject2,split,age\np/a.jpg,bonafide,007,,train,31\nb.jpg,morph,007,8,train,\n",
           "\xEF\xBB\xBFpath;label;subject;subject2;split;age\r\np/"
           "a.jpg;bonafide;007;;train;31\r\nb.jpg;morph;007;8;train",
           "path\tlabel\tsubject\tsubject2\tsplit\tage\rp\\a.jpg\tbonafide\t007\t\ttrain\t31\rb."
           "jpg\tmorph\t007\t8\ttrain\t\r",
           "My corpus, June\n\nImage Path, Label, Subject ID, Subject 2, SPLIT, Age\n\np/a.jpg, Bona Fide, 007, NA, "
           "Training, 31\n"
           ",,,,,\nb.jpg , ATTACK, \"007\", 8, TRAIN,\n",
           "sep=|\n|path|label|subject|subject2|split|age|\n0|p/"
           "a.jpg|genuine|007|-|train|31|\n1|b.jpg|morphed|007|8|train||\n",
       }) {
    EXPECT_THAT(read(text), ElementsAre("p/a.jpg bonafide 007+ train 31", "b.jpg morph 007+8 train ")) << text;
  }
}

TEST_F(Manifests, WhatIsAmbiguousIsRefusedWithItsCause) {
  EXPECT_THAT(refusal("path,label\na.jpg,1\n"), HasSubstr("list.csv:2: the label '1' means morph in some projects"));
  EXPECT_THAT(refusal("path,split\na.jpg,later\n"), HasSubstr("write test or train or validation"));
  EXPECT_THAT(refusal("path,subject\na.jpg,007\nb.jpg,7\n"), HasSubstr("'007' and '7' may be one person"));
  EXPECT_THAT(refusal("path,filename\na.jpg,b.jpg\n"), HasSubstr("two columns both mean 'path'"));
  EXPECT_THAT(refusal("a.jpg,morph\n"), HasSubstr("no header line with a `path` column"));
  EXPECT_THAT(refusal("path,label\n,morph\n"), HasSubstr("list.csv:2: this row has no path"));
  EXPECT_THAT(refusal("path,label\n"), HasSubstr("lists no photos"));
}

TEST_F(Manifests, AValueIsOneValueHoweverItIsSpelt) {
  scratch.write("list.csv", "path,tool\na,Caf\u00e9\nb,CAFE\u0301\nc,Caf\u00e9\nd,\uff43af\u00e9.\n");
  for (const RowPtr& row : settled()) {
    EXPECT_EQ((*row)["tool"], "Caf\u00e9");
  }
}

TEST(DatasetNames, TakeAsManyFoldersAsTheyNeed) {
  EXPECT_THAT(dataset_names({"/x/frgc.csv", "/x/a/list.csv", "/x/b/list.csv"}),
              ElementsAre("frgc", "a/list", "b/list"));
  EXPECT_THAT(error_of<InputError>([] { dataset_names({"a.csv", "./a.csv"}); }), HasSubstr("given twice"));
}

}  // namespace
}  // namespace morphflow::test
