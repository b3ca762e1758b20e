#pragma once

#include "engine/run/runner.hpp"
#include "tests/engine/toy_experiment.hpp"

namespace morphflow::test {

struct Outcome {
  // By the coordinates of the output.
  std::map<std::string, Collected> results{};
  std::map<std::string, NodeTally> nodes{};
  // "path: node: reason"
  std::vector<std::string> failures{};

  [[nodiscard]] const Collected& only() const { return results.at(""); }

  [[nodiscard]] std::size_t computed() const {
    std::size_t total = 0;
    for (const auto& [name, tally] : nodes) {
      total += tally.computed;
    }
    return total;
  }
};

class ToyRun : public ToyExperiment {
 protected:
  Outcome run(const std::string& nodes, const PlanOptions& options = {}) { return run(graph_of(nodes), options); }

  Outcome run(Graph graph, const PlanOptions& options = {}) {
    Outcome outcome;
    with_threads(threads, [&] {
      Cache cache = open_cache();
      const Plan plan = make_plan(std::move(graph), cache, options);
      Runner runner(plan, cache, {.interrupt = &interrupt});
      runner.run();
      for (const Finding& finding : runner.take_findings()) {
        outcome.results[finding.output->coordinates.text()] = std::any_cast<Collected>(finding.content);
      }
      outcome.nodes = runner.ledger().tallies();
      for (const FailedRow& failure : runner.ledger().failures()) {
        outcome.failures.push_back(fmt::format("{}: {}: {}", failure.row->name(), failure.node, failure.reason));
      }
      if (after_run) {
        after_run(plan, runner);
      }
    });
    return outcome;
  }

  void clear_cache() { std::filesystem::remove_all(scratch / "cache"); }

  int threads = 2;
  std::atomic<bool> interrupt = false;
  std::function<void(const Plan&, const Runner&)> after_run;
};

}  // namespace morphflow::test
