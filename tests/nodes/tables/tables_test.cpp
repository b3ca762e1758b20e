#include <gmock/gmock.h>

#include "engine/data/errors.hpp"
#include "engine/data/random.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/feature_file.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Tables : public testing::Test {
 protected:
  std::vector<Fields> records(std::string_view text) {
    scratch.write("t.csv", text);
    CsvReader csv(scratch / "t.csv", [](const Fields& fields) { return fields.front() == "a"; }, "a");
    std::vector<Fields> all;
    for (Fields fields; csv.next(fields);) {
      all.push_back(fields);
    }
    return all;
  }

  std::vector<float> features(std::string_view text) {
    scratch.write("t.csv", text);
    return read_feature_file(scratch / "t.csv").data.to_vector<float>();
  }

  Scratch scratch;
};

TEST_F(Tables, WhateverIsWrittenIsReadBack) {
  constexpr std::string_view letters = "ab1,;|\"'=+-@\n .";
  Random random(Digest::of("csv"));
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Fields> rows(1 + random.below(4), Fields(3));
    std::string text = csv_line({"a", "b", "c"});
    for (Fields& row : rows) {
      for (std::string& field : row) {
        field.resize(random.below(6));
        std::ranges::generate(field, [&] { return letters[random.below(letters.size())]; });
        field = field.substr(std::min(field.find_first_not_of(' '), field.size())) + "x";
      }
      text += csv_line(row);
    }
    ASSERT_EQ(records(text), rows) << text;
  }
}

TEST_F(Tables, AnyTextGivesRecordsOfTheHeadersWidthOrAnInputError) {
  constexpr std::string_view letters = "ab,;\t\"\r\n '";
  Random random(Digest::of("noise"));
  for (int trial = 0; trial < 2000; ++trial) {
    std::string noise(random.below(20), ' ');
    std::ranges::generate(noise, [&] { return letters[random.below(letters.size())]; });
    try {
      ASSERT_THAT(records("a,b\n" + noise), testing::Each(testing::SizeIs(2)));
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), HasSubstr("t.csv:"));
    }
  }
}

TEST_F(Tables, AFormulaStaysTextAndANumberStaysANumber) {
  EXPECT_EQ(csv_line({"=1+1", "@x", "-1.5", "-x"}), "'=1+1,'@x,-1.5,'-x\n");
}

TEST_F(Tables, ErrorsGiveTheLine) {
  EXPECT_THAT(error_of<InputError>([&] { records("title\n\na,b\n\"x\ny\",1\n1,2,3\n"); }),
              HasSubstr("t.csv:6: 3 fields"));
  EXPECT_THAT(error_of<InputError>([&] { records("a,b\n1,2\n\"open,2\n3,4\n"); }),
              HasSubstr("t.csv:3: a quote is not closed"));
  EXPECT_THAT(error_of<InputError>([&] { records("a,b\n\xE9,1"); }), HasSubstr("save it as UTF-8"));
}

TEST_F(Tables, FeaturesMayHaveDecimalCommasUnlessThatIsAmbiguous) {
  EXPECT_THAT(features("x;Label;y\n0,5;Morph;1,234\n-2;bona fide;+1e3\n"), ElementsAre(0.5F, 1.234F, -2, 1000));
  EXPECT_THAT(error_of<InputError>([&] { features("x;label\n1,234;morph\n"); }), HasSubstr("decimals or thousands"));
  EXPECT_THAT(error_of<InputError>([&] { features("x,label\nred,morph\n"); }), HasSubstr("t.csv:2: 'red' under 'x'"));
}

}  // namespace
}  // namespace morphflow::test
