#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/paths.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {

using Words = std::vector<std::string>;
using Record = std::map<std::string, std::string>;
using Records = std::vector<Record>;

struct Ended {
  // 128 and the signal's number, if it died of one.
  int status = 0;
  std::string out;
  std::string err;
};

// Runs the built program as a user would, in a scratch folder that also holds its cache.
class Program : public testing::Test {
 protected:
  int start(const Words& words);
  Ended finish(int process);
  Ended morphflow(const Words& words) { return finish(start(words)); }

  // Runs a graph into `out`, and expects it to succeed. A name without an extension is a shipped graph.
  Ended run(const std::string& graph, Words words = {}, const std::string& out = "out");
  static std::string shipped(const std::string& name) { return source_folder() / "graphs" / (name + ".yaml"); }

  // Writes corpus/manifest.csv, with morphs of drawn faces.
  void draw_corpus(int people = 20, int seed = 1, const std::string& folder = "corpus");

  [[nodiscard]] Records table(const std::string& name) const;
  [[nodiscard]] std::set<std::string> values_of(const std::string& column,
                                                const std::string& file = "out/metrics.csv") const;
  void write_table(const std::string& name, const Records& records) const;
  [[nodiscard]] nlohmann::json record() const { return nlohmann::json::parse(scratch.read("out/run.json")); }
  // Summed over the nodes of a type, or over all.
  [[nodiscard]] int computed(const std::string& type = "") const;

  Scratch scratch;
  std::filesystem::path assets = real_assets();
};

}  // namespace morphflow::test
