// `morphflow metrics` on scores as people save them.

#include "tests/program/program.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Bona fide .1 .2 .6 .6 and morphs .4 .6 .9 have a D-EER of 40 %.
constexpr const char* clean =
    "label,score\nbonafide,0.1\nbonafide,0.2\nbonafide,0.6\nbonafide,0.6\nmorph,0.4\nmorph,0.6\nmorph,0.9\n";

class Metrics : public Program {
 protected:
  Records metrics(Words words) {
    words.insert(words.begin(), "metrics");
    const Ended ended = morphflow(words);
    EXPECT_EQ(ended.status, 0) << ended.err;
    return table("stdout");
  }

  Records of_text(const std::string& text, Words words = {}) {
    scratch.write("scores.csv", text);
    words.emplace_back("scores.csv");
    return metrics(words);
  }

  std::string refusal(const std::string& text, Words words = {}) {
    scratch.write("scores.csv", text);
    words.insert(words.begin(), {"metrics", "scores.csv"});
    const Ended ended = morphflow(words);
    EXPECT_EQ(ended.status, 2) << text;
    return ended.err;
  }
};

TEST_F(Metrics, GivesTheSameRatesHoweverScoresAreSaved) {
  const Records expected = of_text(clean);
  EXPECT_EQ(expected.at(0).at("d_eer"), "40.0000");
  EXPECT_EQ(expected.at(0).at("auc"), "75.0000");
  EXPECT_EQ(of_text("My run\r\n\r\nScore;Class\r\n0,1;Bona "
                    "Fide\r\n0,2;genuine\r\n0,6;real\r\n0,6;real\r\n;\r\n0,4;attack\r\n0,6;MORPH\r\n0,9;morph"),
            expected);
  EXPECT_EQ(of_text("y_true,prob\n0,.1\n0,.2\n0.0,.6\n0,.6\n1,.4\n1.0,.6\n1,9e-1\n", {"--morph-label", "1"}), expected);
  EXPECT_EQ(of_text("# bob\n1 0.1\n1 0.2\n1  0.6\n1\t0.6\n-1 0.4\n-1 0.6\n-1 0.9",
                    {"--morph-label", "-1", "--higher", "morph"}),
            expected);
  scratch.write("true.txt", "a b 0.1\n0.2\n0.6\n0.6\n");
  scratch.write("false.txt", "score\n0,4\n0,6\n0,9\n");
  EXPECT_EQ(metrics({"--bonafide", "true.txt", "--morph", "false.txt", "--higher", "morph"}), expected);
  scratch.write("none.txt", "scores\n");
  EXPECT_THAT(morphflow({"metrics", "--bonafide", "true.txt", "--morph", "none.txt", "--higher", "morph"}).err,
              HasSubstr("none.txt has no scores"));
  EXPECT_EQ(of_text(clean, {"--higher", "bonafide"}).at(0).at("auc"), "25.0000");
}

TEST_F(Metrics, AsksWhereAFileIsAmbiguous) {
  EXPECT_THAT(refusal("label,score\n0,0.1\n1,0.2\n"), AllOf(HasSubstr("scores.csv:2"), HasSubstr("--morph-label")));
  EXPECT_THAT(refusal("label,score\n0,0.1\n1,0.2\n2,0.3\n", {"--morph-label", "1"}),
              HasSubstr("only one can mean bona fide"));
  EXPECT_THAT(refusal("1 0.1\n-1 0.2\n", {"--morph-label", "-1"}), HasSubstr("--higher"));
  EXPECT_THAT(refusal("label,score\nmorph,high\n"), HasSubstr("'high' is not a number"));
  EXPECT_THAT(refusal("label,score\nmorph,1\n"), HasSubstr("no bona fide"));
  EXPECT_THAT(refusal(clean, {"--per", "gender"}), HasSubstr("no column 'gender'"));
}

TEST_F(Metrics, LetsNoContradictionThrough) {
  const std::string start = "path,label,subject,score\na,bonafide,007,0.1\nb,morph,008,0.9\n";
  EXPECT_THAT(refusal(start + "c,bonafide,7,0.3\n"), HasSubstr("may be one person"));
  EXPECT_THAT(refusal(start + "a,morph,007,0.1\n"), HasSubstr("a is listed as bonafide and as morph"));
  EXPECT_THAT(refusal(start + "a,bonafide,007,0.2\n"), HasSubstr("a is listed twice"));
  EXPECT_EQ(of_text(start + "a,bonafide,007,0.1\n").at(0).at("n_bonafide"), "1");
  EXPECT_THAT(scratch.read("stderr"), HasSubstr("1 rows repeat a trial"));
}

TEST_F(Metrics, NamesTheWorstToolAndMarksRatesThatAreOutOfReach) {
  std::string text = "label,tool,score\n";
  for (int i = 0; i < 30; ++i) {
    text += "bonafide,,0.5\nbonafide,,0.5\nmorph,Easy,0.9\nmorph,hard,0.5\n";
  }
  const Records rows = of_text(text + "morph,easy,nan\n");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].at("tool") + rows[0].at("n_failed_morph"), "Easy1");
  EXPECT_EQ(rows[0].at("unsupported"), "bpcer_at_apcer_1 bpcer_at_apcer_5 apcer_at_bpcer_1");
  EXPECT_EQ(rows[2].at("worst_tool") + " " + rows[2].at("worst_tool_d_eer"), "hard 50.0000");
}

TEST_F(Metrics, FixesAThresholdOnOtherPeople) {
  scratch.write("dev.csv", "label,subject,score\nbonafide,1,0.3\nmorph,2,0.5\n");
  const Record row = of_text(clean, {"--validation", "dev.csv", "--at", "bpcer", "--percent", "0"}).at(0);
  EXPECT_EQ(row.at("threshold") + " " + row.at("apcer_at_threshold") + " " + row.at("bpcer_at_threshold"),
            "0.5 33.3333 50.0000");
  EXPECT_THAT(refusal("label,subject,score\nbonafide,2,0.3\nmorph,3,0.5\n", {"--validation", "dev.csv"}),
              HasSubstr("leak: person 2"));
}

TEST_F(Metrics, RepeatsTheTablesOfARunFromItsScores) {
  draw_corpus();
  run("handcrafted", {"manifest=corpus/manifest.csv", "eyes=landmarks", "trees=30", "per=tool,fold"});
  EXPECT_EQ(metrics({"out/scores.csv", "--per", "tool,fold"}), table("out/metrics.csv"));
  EXPECT_EQ(metrics({"out/scores.csv", "--compare"}), table("out/comparisons.csv"));
  EXPECT_EQ(table("out/comparisons.csv").size(), 3);
}

TEST_F(Metrics, ARowNumberBeforeThePathIsNoAxis) {
  EXPECT_EQ(of_text("id,path,label,score\n1,a,morph,1\n2,b,real,0\n").size(), 1);
}

}  // namespace
}  // namespace morphflow::test
