#include "engine/graph/graph.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/data/random.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Graph parse(const std::string& text, const Texts& overrides = {}) {
  return Graph::parse({.path = "g.yaml", .text = text}, overrides);
}

std::string mistake_in(const std::string& text, const Texts& overrides = {}) {
  return error_of<GraphError>([&] { parse(text, overrides); });
}

const std::string start = "nodes:\n  source: {type: toy_source}\n";
const std::string with_params =
    "params: {base: 5, amount: $base}\n" + start + "  a: {type: toy_add, in: source, amount: $amount}";

TEST(Graph, AnErrorGivesThePlaceTheLineAndASuggestion) {
  EXPECT_EQ(mistake_in(start + "  a: {type: toy_add, in: source, amont: 3}"),
            "g.yaml:3:34: error: toy_add has no parameter 'amont'\n"
            "  a: {type: toy_add, in: source, amont: 3}\n"
            "                                 ^~~~~ did you mean 'amount'?");
}

struct Case {
  std::string nodes;
  std::string place;
  std::string message;
};

TEST(Graph, TypicalMistakesSayWhereAndWhat) {
  const std::vector<Case> cases{
      {"  a: {type: toy_ad, in: source}", "3:13", "did you mean 'toy_add'?"},
      {"  a: {in: source}", "3:3", "'a' has no type"},
      {"  a: {type: toy_add}", "3:3", "toy_add needs 'in'"},
      {"  a: {type: toy_add, in: sorce}", "3:26", "did you mean 'source'?"},
      {"  a: {type: toy_add, in: a}", "3:26", "depends on itself"},
      {"  a: {type: toy_add, in: [source, source]}", "3:26", "takes one input"},
      {"  a: {type: toy_add, in: source, amount: much}", "3:42", "must be a number from -1000 to 1000, not 'much'"},
      {"  a: {type: toy_add, in: source, amount: 1e9}", "3:42", "from -1000 to 1000"},
      {"  a: {type: toy_add, in: source, amount: nan}", "3:42", "must be a number"},
      {"  a: {type: toy_add, in: source, amount: [1, 2]}", "3:42", "to sweep it"},
      {"  a: {type: toy_add, in: source, amount:3}", "3:34", "put a space after the colon"},
      {"  a: {type: toy_add, in: source, amount: $k}", "3:42", "there is no param 'k'"},
      {"  a: {type: toy_add, in: source, amount: ${k}}", "3:", "write $name, without braces"},
      {"  a: {type: toy_add, in: source, each: {amount: [1, 2]}}", "3:41", "nothing in this node uses $amount"},
      {"  a: {type: toy_add, in: source, amount: $k, each: {k: [1, 1]}}", "3:60", "has '1' twice"},
      {"  a: {type: toy_center, in: source, mean: source}", "3:43", "takes statistic, but 'source' gives number"},
      {"  s: {type: toy_side, in: source}\n  a: {type: toy_add, in: s}", "4:26", "write s.train or .test"},
      {"  s: {type: toy_side, in: source}\n  a: {type: toy_add, in: s.tset}", "4:26", "did you mean 'test'?"},
      {"  a: {type: toy_sum, in: source, over: k}", "3:40", "has an axis 'k'"},
      {"  source: {type: toy_source}", "3:3", "'source' is given twice"},
      {"  a.b: {type: toy_source}", "3:3", "cannot be a name"},
      {"  a: &x {type: toy_add, in: *x}", "3:29", "inside its own anchor"},
      {"  a:\n    type: 'toy_add\n    in: source\n", "4:11", "quote is not closed"},
      {"---\nnodes: {}", "4:1", "this is a second"},
      {"node: {}", "3:1", "did you mean 'nodes'?"},
  };
  for (const auto& [nodes, place, message] : cases) {
    EXPECT_THAT(mistake_in(start + nodes), AllOf(HasSubstr("g.yaml:" + place), HasSubstr(message))) << nodes;
  }
}

TEST(Graph, ReportsEveryMistakeButNotItsEchoes) {
  const std::string text = start + "  a: {type: nope}\n  b: {type: toy_add, in: a}\n  c: {type: toy_add, in: z}";
  try {
    parse(text);
    FAIL();
  } catch (const GraphError& error) {
    EXPECT_EQ(error.diagnostics().size(), 2);
  }
}

TEST(Graph, ParamsTakeDefaultsOtherParamsAndOverrides) {
  const auto amount = [](const Texts& overrides) {
    return parse(with_params, overrides).resolved()["nodes"]["a"]["amount"];
  };
  EXPECT_EQ(amount({}), 5);
  EXPECT_EQ(amount({"base=6"}), 6);
  EXPECT_EQ(amount({"amount=010"}), 10);
}

TEST(Graph, AWrongOverrideIsPointedAt) {
  EXPECT_THAT(mistake_in(with_params, {"bas=1"}), HasSubstr("bas=1\n^~~ did you mean 'base'?"));
  EXPECT_THAT(mistake_in(with_params, {"base=x"}), AllOf(HasSubstr("command line"), HasSubstr("base=x\n     ^")));
  EXPECT_THAT(mistake_in(with_params, {"base"}), HasSubstr("name=value"));
  EXPECT_THAT(mistake_in("params: {manifest: }\n" + start), HasSubstr("add manifest=... to the command"));
}

TEST(Graph, MergesAnchorsAndCountsThroughRanges) {
  const Graph graph = parse(start +
                            "  a: &add {type: toy_add, in: source, amount: 2}\n"
                            "  b: {<<: *add, amount: $k, each: {k: {from: 10, to: 30, step: 10}}}");
  EXPECT_EQ(graph.resolved()["nodes"]["b"]["amount"].dump(), R"({"k=10":10.0,"k=20":20.0,"k=30":30.0})");
}

TEST(Graph, ASubgraphTakesParamsAndOffersItsNodes) {
  const Scratch scratch;
  scratch.write("parts/twice.yaml",
                "params: {of: , by: 1}\noutput: second\nnodes:\n"
                "  source: {type: toy_add, in: $of, amount: $by}\n  second: {type: toy_add, in: source}");
  scratch.write("main.yaml", start +
                                 "  part: {type: subgraph, file: parts/twice.yaml, of: source, by: 4}\n"
                                 "  all: {type: toy_sum, in: [part, part.source]}");
  const auto nodes = Graph::load(scratch / "main.yaml").resolved()["nodes"];
  EXPECT_EQ(nodes["part.source"]["in"], "source");
  EXPECT_EQ(nodes["part.source"]["amount"], 4);
  EXPECT_EQ(nodes["part.second"]["in"], "part.source");
  EXPECT_EQ(nodes["all"]["in"].dump(), R"(["part.second","part.source"])");
}

TEST(Graph, AMistakeInASubgraphShowsWhoIncludedIt) {
  const Scratch scratch;
  scratch.write("part.yaml", "nodes:\n  a: {type: nope}");
  scratch.write("main.yaml", "nodes:\n  part: {type: subgraph, file: part.yaml}");
  scratch.write("loop.yaml", "nodes:\n  part: {type: subgraph, file: loop.yaml}");
  EXPECT_THAT(error_of<GraphError>([&] { Graph::load(scratch / "main.yaml"); }),
              AllOf(HasSubstr("part.yaml:2:13"), HasSubstr("included from " + (scratch / "main.yaml:2:3").string())));
  EXPECT_THAT(error_of<GraphError>([&] { Graph::load(scratch / "loop.yaml"); }), HasSubstr("include itself"));
}

TEST(Graph, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(mistake_in("nodes: " + std::string(100, '[') + std::string(100, ']')), HasSubstr("nest at most"));
  std::string aliases = "params:\n  p0: &p0 [1, 1]\n";
  std::string params = "params:\n  p0: [1, 1]\n";
  for (int level = 1; level < 25; ++level) {
    aliases += fmt::format("  p{0}: &p{0} [*p{1}, *p{1}, *p{1}]\n", level, level - 1);
    params += fmt::format("  p{0}: [$p{1}, $p{1}, $p{1}]\n", level, level - 1);
  }
  EXPECT_THAT(mistake_in(aliases + start), HasSubstr("at most 200000 values"));
  EXPECT_THAT(mistake_in(params + start), HasSubstr("grows past"));
  EXPECT_THAT(
      mistake_in(start + "  a: {type: toy_add, in: source, amount: $k, each: {k: {from: 0, to: 999999999, step: 1}}}"),
      HasSubstr("at most 100000 points"));
}

TEST(Graph, LineEndsAndPastedSpacesDoNotMatter) {
  const Scratch scratch;
  const auto resolved = [&](const std::string& text) {
    scratch.write("g.yaml", text);
    return Graph::load(scratch / "g.yaml", {}).resolved();
  };
  const auto clean = resolved(with_params + "\n");
  for (const auto& [from, to] :
       {std::pair('\n', "\r"), std::pair('\n', "\r\n"), std::pair(' ', "\u00A0"), std::pair('\n', "\u00A0\n")}) {
    std::string text;
    for (const char letter : with_params + "\n") {
      text += letter == from ? to : std::string(1, letter);
    }
    EXPECT_EQ(resolved(text), clean) << text;
  }
  EXPECT_EQ(resolved("params: {name: a\u00A0b}\n" + start +
                     "  a: {type: toy_add, in: source, bonus: $name}")["params"]["name"],
            "a\u00A0b");
}

TEST(Graph, AnyEditOfAGoodGraphLoadsOrIsAGraphError) {
  const std::string good = with_params +
                           "\n  b: &b {type: toy_add, in: a, amount: $k, each: {k: [1, 2]}}\n"
                           "  c: {type: cases, axis: way, of: {x: a, y: b}}\n"
                           "  d:\n    <<: *b\n    bonus: 'age'\n  e: {type: toy_judge, in: c, over: [k]}\n";
  constexpr std::string_view letters = "{}[]:,$&*'\"-#.?|>! \n\tabk1";
  Random random(Digest::of("edits"));
  int loaded = 0;
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = good;
    for (std::size_t edits = 1 + random.below(3); edits > 0; --edits) {
      text.replace(random.below(text.size()), random.below(4), random.below(2), letters[random.below(letters.size())]);
    }
    try {
      loaded += parse(text).resolved().contains("nodes") ? 1 : 0;
    } catch (const GraphError& error) {
      ASSERT_THAT(error.what(), HasSubstr("g.yaml:")) << text;
      ++refused;
    }
  }
  EXPECT_GT(loaded, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace morphflow::test
