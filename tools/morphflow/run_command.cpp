#include <algorithm>
#include <ranges>

#include "engine/data/counted.hpp"
#include "engine/plan/forecast.hpp"
#include "nodes/report/audit_summary.hpp"
#include "nodes/report/rate_tables.hpp"
#include "nodes/report/report.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/failures.hpp"
#include "tools/morphflow/memory.hpp"
#include "tools/morphflow/outcome.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/run_record.hpp"
#include "tools/morphflow/supervised_run.hpp"
#include "tools/morphflow/terminal.hpp"
#include "tools/morphflow/trace.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_results_shown = 60;

std::string describe_work(const Progress& progress) {
  if (progress.rows.total + progress.fits.total + progress.fitted_rows.total == 0) {
    return "everything came from the cache";
  }
  return fmt::format("{} mapped, {} made", counted(progress.rows.total, "photo"), counted(progress.fits.total, "fit"));
}

std::string closing_table(const Results& results) {
  TextTable table = summary_table(results.experiments);
  const std::size_t left_out = table.rows.size() - std::min(table.rows.size(), max_results_shown);
  table.rows.resize(table.rows.size() - left_out);
  return fmt::format("\n{}{}\n", aligned(table),
                     left_out > 0 ? fmt::format("... and {} more rows in the report\n", left_out) : "");
}

class Run {
 public:
  explicit Run(const RunArguments& arguments)
      : arguments_(arguments),
        cache_(open_cache(arguments.cache)),
        plan_(plan_for(arguments, cache_, {.shard = arguments.shard})),
        memory_(arguments.memory ? *arguments.memory : memory_of_job()),
        budget_(MemoryBudget::of(plan_, memory_, arguments.threads)) {
    std::ranges::for_each(plan_.notes, say);
    if (budget_.threads < arguments.threads) {
      say(fmt::format("To keep within {}, this run uses {} of its {} threads.", size_text(memory_), budget_.threads,
                      arguments.threads));
    }
  }

  [[nodiscard]] int threads() const { return budget_.threads; }

  void run_shard(const Shard& shard) {
    Runner runner(plan_, cache_, options());
    run(runner);
    say_failures(failure_table(runner.ledger()));
    say(fmt::format("Shard {}/{} of stage {} of {} is done in {}: {}.", shard.index, shard.count, shard.stage,
                    plan_.stages, duration_text(seconds()), describe_work(runner.progress())));
  }

  void run_whole() {
    const ResultsFolder out(arguments_.results_folder(), plan_.graph->path.filename());
    Runner runner(plan_, cache_, options(out.draft()));
    try {
      run(runner);
      note_recipes(plan_, cache_);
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

  [[nodiscard]] RunOptions options(const fs::path& folder = {}) const {
    return {.folder = folder,
            .interrupt = interrupt_flag(),
            .is_traced = !arguments_.trace.empty(),
            .memory_for_fits = budget_.for_fits};
  }

  // The timeline of a run that stops early is wanted most.
  void run(Runner& runner) const {
    const auto planned = Ledger::Clock::now();
    const auto trace = [&] {
      if (!arguments_.trace.empty()) {
        write_trace(arguments_.trace, runner.ledger(), start_, planned);
      }
    };
    try {
      run_with_progress(runner, memory_);
    } catch (const std::runtime_error&) {
      trace();
      throw;
    }
    trace();
  }

  void publish(const ResultsFolder& out, Runner& runner, const Results& results, ResultsFolder::Names outputs) const {
    WrittenFiles files{.outputs = outputs};
    for (const fs::path& name : write_results(results, out.draft())) {
      files.results.insert(name);
      if (!outputs.insert(name).second) {
        throw RunError("the graph writes {}, which is the name of one of the results", name.string());
      }
    }
    write_file(out.draft() / "run.json",
               run_record(plan_, runner.ledger(), results, files, budget_.threads, seconds()));
    out.publish(outputs);
  }

  void announce(const ResultsFolder& out, const Runner& runner, const Results& results) const {
    if (!results.experiments.empty()) {
      fmt::print("{}", is_terminal(stdout) ? closing_table(results) : metrics_table(results.experiments).csv());
      flush_output();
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
    if (runner.files().contains("detector.h5")) {
      say("Detector: " + (out.path() / "detector.h5").string());
    }
    const fs::path report = out.path() / "report.html";
    say(fs::exists(report) ? "Report: " + report.string() : "Results: " + out.path().string());
  }

  const RunArguments& arguments_;
  Ledger::Clock::time_point start_ = Ledger::Clock::now();
  Cache cache_;
  const Plan& plan_;
  std::size_t memory_;
  MemoryBudget budget_;
};

}  // namespace

fs::path RunArguments::results_folder() const {
  // A trial must not replace the results of a whole run.
  return out.empty() ? fs::path("results") / (graph.stem().string() + (is_trial() ? "-trial" : "")) : out;
}

void run_command(const RunArguments& arguments) {
  run_interruptibly(arguments.threads, [&] {
    Run run(arguments);
    with_threads(run.threads(), [&] { arguments.shard ? run.run_shard(*arguments.shard) : run.run_whole(); });
  });
  if (!arguments.receipt.empty()) {
    write_file(arguments.receipt, "");
  }
}

}  // namespace morphflow
