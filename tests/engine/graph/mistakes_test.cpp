#include <gmock/gmock.h>

#include "engine/graph/graph_file.hpp"
#include "tests/engine/graph/toy_graph.hpp"

namespace morphflow::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// "g.yaml:3" for each mistake.
Texts places_in(const std::function<void()>& load) {
  Texts places;
  try {
    load();
  } catch (const GraphError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      const Location& at = diagnostic.location;
      places.push_back(fmt::format("{}:{}", at.source->path.filename().string(), at.line + 1));
    }
  }
  return places;
}

TEST(Mistakes, AnErrorGivesThePlaceTheLineAndASuggestion) {
  EXPECT_EQ(mistake_in(start + "  a: {type: toy_add, in: source, amont: 3}"),
            "g.yaml:3:34: error: toy_add has no parameter 'amont'\n"
            "  a: {type: toy_add, in: source, amont: 3}\n"
            "                                 ^~~~~ did you mean 'amount'?");
}

struct Case {
  std::string nodes;
  std::string place;
  std::string message;
  std::string remedy;
};

TEST(Mistakes, TypicalOnesSayWhereWhatAndHowToMendThem) {
  const std::vector<Case> cases{
      {"  a: {type: toy_ad, in: source}", "3:13", "no node type 'toy_ad'", "did you mean 'toy_add'?"},
      {"  a: {in: source}", "3:3", "'a' has no type", "`morphflow nodes` lists"},
      {"  a: {type:toy_add, in: source}", "3:7", "'a' has no type", "put a space after the colon"},
      {"  a: toy_add", "3:3", "'a' is not a node", "write `name: {type:"},
      {"  a: {type: toy_add}", "3:3", "toy_add needs 'in'", "add `in:`"},
      {"  a: {type: toy_add, in: sorce}", "3:26", "no node 'sorce'", "did you mean 'source'?"},
      {"  a: {type: toy_add, in: b}\n  b: {type: toy_add, in: a}", "4:26", "a <- b <- a", "an earlier input"},
      {"  a: {type: toy_add, in: [source, source]}", "3:26", "takes one input", "use a `cases` node"},
      {"  a: {type: toy_add, in: source, amount: much}", "3:42", "must be a number from -1000 to 1000, not 'much'",
       "write $much"},
      {"  a: {type: toy_add, in: source, amount: 1e9}", "3:42", "not '1e9'", "from -1000 to 1000"},
      {"  a: {type: toy_add, in: source, amount: nan}", "3:42", "not 'nan'", "must be a number"},
      {"  a: {type: toy_add, in: source, amount: 1,5}", "3:44", "no parameter '5'", "write the two as [a, b]"},
      {"  a: {type: toy_add, in: source, amount: [1, 2]}", "3:42", "must be a number", "to sweep it"},
      {"  a: {type: toy_add, in: source, amount:3}", "3:34", "no parameter 'amount:3'", "put a space after the colon"},
      {"  a: {type: toy_add, in: source, amount: $k}", "3:42", "there is no param 'k'", "declare it under `params:`"},
      {"  a: {type: toy_add, in: source, amount: ${k}}", "3:", "not valid YAML", "write $name, without braces"},
      {"  a:\n    type: toy_add\n    in: ${k}", "5:9", "must be followed by a name", "write $name"},
      {"  a: {type: toy_add, in: source, each: {amount: [1, 2]}}", "3:41", "nothing in this node uses $amount",
       "set a parameter to $amount"},
      {"  a: {type: toy_add, in: source, amount: $k, each: {k: [1, 1]}}", "3:60", "has '1' twice", "remove one"},
      {"  a: {type: toy_add, in: source, amount: $k, each: {k: {from: 0, to: 999999, step: 1}}}", "3:52",
       "at most 100000 points", "larger steps"},
      {"  a: {type: toy_add, in: source}\n  m: {type: toy_mean, in: a}\n  c: {type: toy_center, in: a, mean: a}",
       "5:38", "takes statistic, but 'a' gives number", "choose from: m"},
      {"  s: {type: toy_side, in: source}\n  a: {type: toy_add, in: s}", "4:26", "several outputs",
       "write s.train or .test"},
      {"  s: {type: toy_side, in: source}\n  a: {type: toy_add, in: s.tset}", "4:26", "no output 'tset'",
       "did you mean 'test'?"},
      {"  o: {type: toy_collect, in: source}\n  a: {type: toy_add, in: o}", "4:26", "writes results",
       "take its input instead"},
      {"  b: {type: toy_add, in: source, amount: $k, each: {k: [1, 2]}}\n  a: {type: toy_sum, in: b, over: n}", "4:35",
       "has an axis 'n'", "choose from: k"},
      {"  source: {type: toy_source}", "3:3", "'source' is given twice", "remove or rename"},
      {"  a: {type: toy_add, in: source, amount: 1, amount: 2}", "3:45", "'amount' is given twice", "remove or rename"},
      {"  a.b: {type: toy_source}", "3:3", "cannot be a name", "use letters"},
      {"  a: &x {type: toy_add, in: *x}", "3:29", "inside its own anchor", "write the value out"},
      {"  a: *nowhere", "3:6", "not valid YAML", "define it above"},
      {"  a:\n    type: 'toy_add\n    in: source\n", "4:11", "quote is not closed", "add the closing quote"},
      {"  a: {type: toy_add, in: source\n  b: {type: toy_add, in: a}", "3:6", "not valid YAML", "closing bracket"},
      {"  a:\n\ttype: toy_add", "4:", "not valid YAML", "indent with spaces"},
      {"  \n---\nnodes: {}", "5:1", "this is a second", "remove the `---`"},
      {"  \nnode: {}", "4:1", "no section 'node'", "did you mean 'nodes'?"},
      {"  \na: {type: toy_add, in: source}", "4:1", "no section 'a'", "indent it under `nodes:`"},
      {"  \nparams: {spare: 1}", "4:10", "nothing uses the param 'spare'", "write $spare in a node"},
      {"  a: {type: toy_add, in: source, amount: $k, each: {k: [1, 2]}}\nparams: {k: 1}", "4:10",
       "nothing uses the param 'k'", "or remove it"},
      {"  a: {type: subgraph, file: absent.yaml}", "3:29", "cannot read absent.yaml", "relative to the file"},
  };
  for (const auto& [nodes, place, message, remedy] : cases) {
    EXPECT_THAT(mistake_in(start + nodes), AllOf(HasSubstr("g.yaml:" + place), HasSubstr(message), HasSubstr(remedy)))
        << nodes;
  }
}

TEST(Mistakes, AllAreReportedAtOnceWithoutTheirEchoes) {
  const Scratch scratch;
  scratch.write("broken.yaml", "nodes: {a: 'open\n");
  scratch.write("part.yaml", "params: {of: }\noutput: a\nnodes:\n  a: {type: toy_add, in: $of}\n  b: {type: nope}");
  scratch.write("g.yaml", R"(params:
  needed:
  spare: 1
nodes:
  source: {type: toy_source}
  source: {type: toy_source}
  a: {type: nope}
  echo_of_a: {type: toy_add, in: a, amount: $needed}
  broken: {type: subgraph, file: broken.yaml}
  echo_of_broken: {type: toy_sum, in: [broken, broken.a]}
  part: {type: subgraph, file: part.yaml, of: $unknown}
  b: {type: toy_add, in: absent, amount: x})");
  EXPECT_THAT(places_in([&] { Graph::parse(read_source(scratch / "g.yaml"), {"word"}); }),
              ElementsAre(":1", "g.yaml:2", "g.yaml:3", "g.yaml:6", "g.yaml:7", "g.yaml:11", "g.yaml:12", "g.yaml:12",
                          "broken.yaml:1", "part.yaml:5"));
}

TEST(Mistakes, AMisspeltOverrideIsReportedBesideTheParamThatItMissed) {
  EXPECT_THAT(
      mistake_in("params: {amount: }\n" + start + "  a: {type: toy_add, in: source, amount: $amount}", {"amont=1"}),
      AllOf(HasSubstr("did you mean 'amount'?"), HasSubstr("'amount' has no default")));
}

TEST(Mistakes, TheCaretCountsLettersAndNotBytes) {
  EXPECT_THAT(mistake_in(start + "  a: {type: toy_add, bonus: âgé, in: é}"),
              HasSubstr("in: é}\n" + std::string(37, ' ') + "^ "));
}

}  // namespace
}  // namespace morphflow::test
