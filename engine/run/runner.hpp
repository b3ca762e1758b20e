#pragma once

#include <any>
#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/run/progress.hpp"
#include "engine/run/run_state.hpp"

namespace morphflow {

struct RunOptions {
  // Where outputs write their files.
  std::filesystem::path folder{};
  // Once it is set, the run throws Interrupted as soon as the rows in hand are done.
  const std::atomic<bool>* interrupt = nullptr;
  // Whether the ledger keeps a span for each call of a node.
  bool is_traced = false;
  // What the fits that run at once may need together. One that needs more runs alone.
  std::size_t memory_for_fits = std::numeric_limits<std::size_t>::max();
};

// What an output published.
struct Finding {
  const Output* output;
  std::any content;
};

// Runs a plan as a oneTBB flow graph, on the threads of the calling arena.
class Runner {
 public:
  Runner(const Plan& plan, Cache& cache, RunOptions options);

  // Whether it returns or throws, all that was finished is in the cache.
  void run();

  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] const Ledger& ledger() { return state_.ledger(); }

  // These are for after the run.
  [[nodiscard]] std::vector<Cell> read(const Column& column, const Rows& rows);
  [[nodiscard]] Layout layout_of(const Column& column);
  [[nodiscard]] std::shared_ptr<const Value> value_of(const Fit& fit) const { return state_.value_of(fit); }
  // In the order of the plan's outputs.
  [[nodiscard]] std::vector<Finding> take_findings();
  // Relative to the folder.
  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  class FlowGraph;
  class FolderWriter;

  // In flow_graph.cpp, which decides when each step runs.
  void run_steps();
  Progress::Count& count_of(const Pass& pass);
  FitRecord compute(const Fit& fit, Journal& journal);
  FitRecord refit(const Fit& fit);
  void run_fit(const Step& step);
  void run_output(const Step& step);

  const Plan& plan_;
  Cache& cache_;
  RunOptions options_;
  RunState state_;
  Progress progress_;
  std::mutex mutex_;
  std::multimap<const Step*, Finding> findings_;
  std::set<std::filesystem::path> files_;
};

// Calls `work` with that many threads at its disposal, even if the machine has fewer cores.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace morphflow
