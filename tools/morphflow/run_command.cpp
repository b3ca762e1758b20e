#include <algorithm>
#include <csignal>
#include <ranges>

#include "engine/run/runner.hpp"
#include "nodes/report/audit_summary.hpp"
#include "nodes/report/rate_tables.hpp"
#include "nodes/report/report.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/outcome.hpp"
#include "tools/morphflow/progress_display.hpp"
#include "tools/morphflow/run_record.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_failures_shown = 5;
constexpr std::size_t max_results_shown = 60;

std::atomic<bool> interrupted = false;
std::atomic<int> last_signal = 0;

// A second signal has its usual effect.
void catch_signals() {
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  action.sa_handler = [](int number) {
    last_signal = number;
    interrupted = true;
  };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

Cache open_cache(const GraphArguments& arguments) {
  return {arguments.cache, [](const std::string& warning) { say("warning: " + warning); }};
}

// A long fit, or else the earliest kind of work that is not done.
ProgressDisplay::Reading read_progress(const Progress& progress) {
  if (const auto fit = progress.long_fit.load()) {
    return {.unit = "steps of " + fit->label, .done = fit->done, .total = fit->total, .remark = fit->remark};
  }
  for (const auto& [unit, count] : {std::pair("photos", &progress.rows), std::pair("fits", &progress.fits),
                                    std::pair("scores", &progress.fitted_rows)}) {
    if (const std::size_t done = count->done; done < count->total) {
      return {.unit = unit, .done = done, .total = count->total};
    }
  }
  return {};
}

void run_with_progress(Runner& runner) {
  const ProgressDisplay display([&] { return read_progress(runner.progress()); });
  catch_signals();
  runner.run();
}

std::string describe_work(const Progress& progress) {
  if (progress.rows.total + progress.fits.total + progress.fitted_rows.total == 0) {
    return "everything came from the cache";
  }
  const auto counted = [](std::size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  return fmt::format("{} mapped, {} made", counted(progress.rows.total, "photo"), counted(progress.fits.total, "fit"));
}

std::string closing_table(const Results& results) {
  TextTable table = summary_table(results.experiments);
  const std::size_t left_out = table.rows.size() - std::min(table.rows.size(), max_results_shown);
  table.rows.resize(table.rows.size() - left_out);
  return fmt::format("\n{}{}\n", aligned(table),
                     left_out > 0 ? fmt::format("... and {} more rows in the report\n", left_out) : "");
}

void say_failures(const TextTable& failures) {
  if (!failures.rows.empty()) {
    say(fmt::format("{} failed:", failures.rows.size()));
  }
  for (const Fields& failure : failures.rows | std::views::take(max_failures_shown)) {
    say(fmt::format("  {} ({}): {}", failure[0], failure[1], failure[2]));
  }
  if (failures.rows.size() > max_failures_shown) {
    say("  ...");
  }
}

class Run {
 public:
  explicit Run(const RunArguments& arguments)
      : arguments_(arguments),
        cache_(open_cache(arguments)),
        plan_(make_plan(Graph::load(arguments.graph, arguments.overrides), cache_, {.shard = arguments.shard})) {
    std::ranges::for_each(plan_.notes, say);
  }

  void run_shard(const Shard& shard) {
    Runner runner(plan_, cache_, {.interrupt = &interrupted});
    run_with_progress(runner);
    say_failures(gather_failures(plan_, runner.ledger(), arguments_.command).failures);
    say(fmt::format("Shard {}/{} of stage {} of {} is done in {}: {}.", shard.index, shard.count, shard.stage,
                    plan_.stages, duration_text(seconds()), describe_work(runner.progress())));
  }

  void run_whole() {
    const ResultsFolder out(arguments_.out.empty() ? "results" / arguments_.graph.stem() : arguments_.out,
                            arguments_.graph.filename());
    Runner runner(plan_, cache_, {.folder = out.draft(), .interrupt = &interrupted});
    try {
      run_with_progress(runner);
    } catch (const RunError& error) {
      Results results = gather_failures(plan_, runner.ledger(), arguments_.command);
      results.verdict = error.what();
      say_failures(results.failures);
      // The results of an earlier run are worth more than the traces of this one.
      if (!out.holds_results()) {
        publish(out, runner, results, {});
      }
      throw;
    }
    Results results = gather_failures(plan_, runner.ledger(), arguments_.command);
    gather_findings(plan_, runner, results);
    results.shows_faces = arguments_.shows_faces;
    publish(out, runner, results, runner.files());
    announce(out, runner, results);
    if (!results.verdict.empty()) {
      throw RunError("{}", results.verdict);
    }
  }

 private:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Ledger::Clock::now() - start_).count(); }

  void publish(const ResultsFolder& out, Runner& runner, const Results& results, ResultsFolder::Names outputs) const {
    WrittenFiles files{.outputs = outputs};
    for (const fs::path& name : write_results(results, out.draft())) {
      files.results.insert(name);
      if (!outputs.insert(name).second) {
        throw RunError("the graph writes {}, which is the name of one of the results", name.string());
      }
    }
    write_file(out.draft() / "run.json",
               run_record(plan_, runner.ledger(), results, files, arguments_.threads, seconds()));
    out.publish(outputs);
  }

  void announce(const ResultsFolder& out, const Runner& runner, const Results& results) const {
    if (!results.experiments.empty()) {
      fmt::print("{}", is_terminal(stdout) ? closing_table(results) : metrics_table(results.experiments).csv());
      std::fflush(stdout);
    }
    std::ranges::for_each(shortcut_warnings(results), say);
    if (results.from_drawn_faces) {
      say("These results come from drawn faces, and say nothing about real photos.");
    }
    say_failures(results.failures);
    say(fmt::format("Finished in {}: {}.", duration_text(seconds()), describe_work(runner.progress())));
    if (runner.files().contains("manifest.csv")) {
      say("Manifest: " + (out.path() / "manifest.csv").string());
    }
    const fs::path report = out.path() / "report.html";
    say(fs::exists(report) ? "Report: " + report.string() : "Results: " + out.path().string());
  }

  const RunArguments& arguments_;
  Ledger::Clock::time_point start_ = Ledger::Clock::now();
  Cache cache_;
  Plan plan_;
};

}  // namespace

void run_command(const RunArguments& arguments) {
  try {
    with_threads(arguments.threads, [&] {
      Run run(arguments);
      arguments.shard ? run.run_shard(*arguments.shard) : run.run_whole();
    });
  } catch (const Interrupted&) {
    say("Interrupted. What was finished is in the cache, and the same command goes on from there.");
    // A shell stops a loop of commands only if they die of the signal.
    std::raise(last_signal);
    throw;
  }
}

void check_command(const GraphArguments& arguments) {
  with_threads(arguments.threads, [&] {
    Graph graph = Graph::load(arguments.graph, arguments.overrides);
    Cache cache = open_cache(arguments);
    const Plan plan = make_plan(std::move(graph), cache, {.will_run = false});
    std::ranges::for_each(plan.notes, say);
    say_failures(gather_failures(plan, Ledger(plan), "").failures);
    say(fmt::format("{} is sound: {} nodes, {} rows, {} stages.", arguments.graph.string(), plan.graph->nodes.size(),
                    plan.rows.size(), plan.stages));
  });
}

}  // namespace morphflow
