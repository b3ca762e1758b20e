#include "nodes/evaluation/assessment.hpp"

#include <gmock/gmock.h>

#include "nodes/corpus/trial.hpp"

namespace morphflow::test {
namespace {

// "dataset tool gender: bona fide + morphs" for each group.
std::vector<std::string> groups_of(const std::vector<std::array<const char*, 3>>& table,
                                   const std::vector<std::string>& per) {
  std::vector<Row> rows;
  for (const auto& [dataset, tool, gender] : table) {
    rows.push_back(make_trial(
        {{"label", *tool == 0 ? "bonafide" : "morph"}, {"dataset", dataset}, {"tool", tool}, {"gender", gender}}, ""));
    rows.back().id = digest_of(rows.size());
  }
  std::vector<std::string> groups;
  for (const GroupResult& result : assess(sheet_of(share_rows(rows), std::vector<float>(rows.size()), per), per)) {
    const Attributes& group = result.group;
    groups.push_back(fmt::format("{} {} {}: {} + {}", group["dataset"], group["tool"], group["gender"],
                                 result.rates.bona_fide, result.rates.morphs));
  }
  return groups;
}

TEST(Assessment, AToolMeetsTheBonaFidePhotosOfItsOwnDatasets) {
  EXPECT_THAT(
      groups_of({{"a", "", ""}, {"a", "gan", ""}, {"b", "", ""}, {"b", "", ""}, {"b", "warp", ""}, {"c", "alone", ""}},
                {"tool"}),
      testing::ElementsAre("a gan : 1 + 1", "a all : 1 + 1", "b warp : 2 + 1", "b all : 2 + 1", "c alone : 0 + 1",
                           "c all : 0 + 1", "all alone : 3 + 1", "all gan : 1 + 1", "all warp : 2 + 1",
                           "all all : 3 + 3"));
}

TEST(Assessment, ABonaFidePhotoOfUnknownGenderJoinsNeitherGender) {
  EXPECT_THAT(groups_of({{"a", "", "f"}, {"a", "", ""}, {"a", "warp", "f"}}, {"gender"}),
              testing::ElementsAre("a all : 1 + 0", "a all f: 1 + 1", "a all all: 2 + 1"));
}

TEST(Assessment, MorphsJoinEveryGroupOfAColumnThatOnlyBonaFidePhotosHave) {
  EXPECT_THAT(groups_of({{"a", "", "f"}, {"a", "", "m"}, {"a", "", "m"}, {"a", "warp", ""}}, {"gender"}),
              testing::ElementsAre("a all f: 1 + 1", "a all m: 2 + 1", "a all all: 3 + 1"));
}

}  // namespace
}  // namespace morphflow::test
