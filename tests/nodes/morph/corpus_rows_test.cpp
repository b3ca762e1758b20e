#include "nodes/morph/corpus_rows.hpp"

#include "nodes/corpus/trial.hpp"
#include "tests/support/listing.hpp"

namespace morphflow::test {
namespace {

class MorphCorpus : public Listing {
 protected:
  // Sixty people, whose value in one more column goes by their number.
  std::vector<Row> plan(std::string_view column, const std::function<std::string(int)>& value_of) {
    std::string list = fmt::format("path,label,subject,{}\n", column);
    for (int person = 0; person < 60; ++person) {
      list += fmt::format("{0}.jpg,bonafide,{0},{1}\n", person, value_of(person));
    }
    const MorphProtocol protocol{.tools = {"blend"}, .partners = 2, .folds = 5, .seed = 1, .finds_landmarks = true};
    return plan_morph_corpus(photos(list), protocol, *this);
  }

  void expect_kept(const std::string& column, const std::function<std::string(int)>& value_of) {
    const std::vector<Row> rows = plan(column, value_of);
    EXPECT_GT(std::ranges::count_if(rows, is_morph), 30);
    for (const Row& row : rows) {
      for (const Person& person : row.people) {
        ASSERT_EQ(row[column], value_of(std::stoi(person.subject))) << row.name();
      }
    }
  }
};

TEST_F(MorphCorpus, PeopleStayOnTheirGivenSide) {
  expect_kept("split", [](int person) { return std::array{"train", "validation", "test"}.at(person % 3); });
}

TEST_F(MorphCorpus, PeopleStayInTheirGivenFold) {
  expect_kept("fold", [](int person) { return fmt::format("part{}", person % 5); });
}

TEST_F(MorphCorpus, PartnersHaveOneGenderUnderEitherName) {
  for (const char* column : {"gender", "sex"}) {
    expect_kept(column, [](int person) { return person % 2 == 0 ? "f" : "m"; });
  }
}

TEST_F(MorphCorpus, PhotosOfALiveColumnAreKept) {
  const std::vector<Row> rows = plan("live", [](int person) { return fmt::format("{}_live.jpg", person); });
  EXPECT_EQ(std::ranges::count_if(rows, is_live), 60);
}

}  // namespace
}  // namespace morphflow::test
