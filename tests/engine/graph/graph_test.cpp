#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "engine/data/random.hpp"
#include "engine/graph/graph_file.hpp"
#include "tests/engine/graph/toy_graph.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string with_params =
    "params: {base: 5, amount: $base}\n" + start + "  a: {type: toy_add, in: source, amount: $amount}";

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
  EXPECT_THAT(mistake_in("params: {base: , amount: $base}" + with_params.substr(with_params.find('\n'))),
              HasSubstr("add base=... to the command"));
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
  const auto nodes = Graph::parse(read_source(scratch / "main.yaml")).resolved()["nodes"];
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
  EXPECT_THAT(error_of<GraphError>([&] { Graph::parse(read_source(scratch / "main.yaml")); }),
              AllOf(HasSubstr("part.yaml:2:13"), HasSubstr("included from " + (scratch / "main.yaml:2:3").string())));
  EXPECT_THAT(error_of<GraphError>([&] { Graph::parse(read_source(scratch / "loop.yaml")); }),
              HasSubstr("include itself"));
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
    return Graph::parse(read_source(scratch / "g.yaml"), {}).resolved();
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
