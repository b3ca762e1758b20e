#include "tools/morphflow/slurm/jobs.hpp"

#include <ranges>

#include <fmt/ranges.h>

#include "engine/plan/stages.hpp"
#include "nodes/assets/assets.hpp"
#include "tools/morphflow/graph_files.hpp"
#include "tools/morphflow/memory.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/shell.hpp"
#include "tools/morphflow/slurm/submission.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// For what the plan cannot foresee: very large photos, models, the report.
constexpr std::size_t spare_bytes = 1024 * megabyte;
constexpr int warning_seconds = 120;

// "1-3,7"
std::string ranges_text(const std::set<std::size_t>& numbers) {
  Texts parts;
  for (const auto run : numbers | std::views::chunk_by([](std::size_t a, std::size_t b) { return a + 1 == b; })) {
    parts.push_back(run.front() == run.back() ? fmt::to_string(run.front())
                                              : fmt::format("{}-{}", run.front(), run.back()));
  }
  return fmt::to_string(fmt::join(parts, ","));
}

// Jobs hand their work on through the cache, where such a command leaves nothing that another process would use.
void check_commands(const Plan& plan) {
  for (const Column& column : plan.columns) {
    if (column.spec().runs_commands && std::get<Texts>(column.variant->settings.at("depends")).empty()) {
      throw GraphError(column.declared->location, fmt::format("every job would run '{}' afresh", column.name()),
                       "list its files under `depends`");
    }
  }
}

class Scribe {
 public:
  Scribe(const SubmitArguments& arguments, const Site& site, fs::path folder)
      : arguments_(arguments), site_(site), folder_(std::move(folder)) {}

  [[nodiscard]] Job array_for(const Stage& stage, int number) const {
    const std::size_t wanted =
        stage.fits.empty() ? (stage.rows() + site_.photos - 1) / site_.photos : stage.fits.size();
    const std::size_t count = std::clamp<std::size_t>(wanted, 1, site_.tasks);
    const auto fits = std::ranges::count_if(stage.fits, &Step::runs_fit);
    Job job{.name = fmt::format("stage{}", number),
            .work = stage.fits.empty() ? fmt::format("{} rows to map", stage.rows()) : fmt::format("{} to fit", fits),
            .tasks = stage.busy_shards(count)};
    job.script =
        head(job, stage.needs()) +
        fmt::format(R"(exec {} --stage {} --shard "$SLURM_ARRAY_TASK_ID/{}" --receipt {}"$SLURM_ARRAY_TASK_ID".done)",
                    run_line(), number, count, shell_word(folder_ / (job.name + "-"))) +
        "\n";
    return job;
  }

  [[nodiscard]] Job last_job() const {
    Job job{.name = std::string(Job::last), .work = "tables and report"};
    const std::string out = fs::absolute(arguments_.results_folder());
    Texts options{"--out", out, "--receipt", folder_ / (job.name + ".done")};
    if (arguments_.shows_faces) {
      options.emplace_back("--faces");
    }
    job.script =
        head(job, {}) + fmt::format("{}\nexec {} {}\n", shell_line({program_path(), "status", out, "--before-results"}),
                                    run_line(), shell_line(options));
    return job;
  }

 private:
  [[nodiscard]] std::string head(const Job& job, const Needs& needs) const {
    const std::size_t memory =
        site_.memory.value_or(MemoryBudget::needed(static_cast<int>(site_.cpus), needs.bytes) + spare_bytes);
    const bool has_gpu = needs.gpu && !site_.gres.empty();
    const Attributes options{
        {"job-name", "morphflow-" + job.name},
        {"array", ranges_text(job.tasks)},
        {"cpus-per-task", fmt::to_string(site_.cpus)},
        {"mem", fmt::format("{}M", (memory + megabyte - 1) / megabyte)},
        {"time", site_.time},
        {"signal", site_.is_long() ? fmt::format("B:USR1@{}", warning_seconds) : ""},
        {"partition", has_gpu && !site_.gpu_partition.empty() ? site_.gpu_partition : site_.partition},
        {"gres", has_gpu ? site_.gres : ""},
        {"account", site_.account}};
    std::string text = "#!/bin/sh\n";
    for (const auto& [name, value] : options) {
      text += value.empty() ? "" : fmt::format("#SBATCH --{}={}\n", name, value);
    }
    std::ranges::for_each(site_.sbatch, [&](const std::string& option) { text += "#SBATCH " + option + "\n"; });
    return text + fmt::format("set -e\ncd {}\nexport MORPHFLOW_ASSETS={}\n", shell_word(fs::current_path()),
                              shell_word(fs::absolute(assets_folder())));
  }

  [[nodiscard]] std::string run_line() const {
    Texts words{program_path(), "run", arguments_.graph};
    words.append_range(arguments_.overrides);
    words.append_range(Texts{"--frozen", folder_ / Submission::graph_file, "--cache", fs::absolute(arguments_.cache)});
    if (!arguments_.until.empty()) {
      words.append_range(Texts{"--until", arguments_.until});
    }
    if (arguments_.limit) {
      words.append_range(Texts{"--limit", fmt::to_string(*arguments_.limit)});
    }
    return shell_line(words);
  }

  const SubmitArguments& arguments_;
  const Site& site_;
  fs::path folder_;
};

}  // namespace

std::vector<Job> jobs_for(const Plan& plan, const SubmitArguments& arguments, const Site& site,
                          const fs::path& folder) {
  check_commands(plan);
  const Scribe scribe(arguments, site, folder);
  std::vector<Job> jobs;
  int number = 0;
  for (const Stage& stage : stages_of(plan)) {
    if (Job job = scribe.array_for(stage, ++number); !job.tasks.empty()) {
      jobs.push_back(std::move(job));
    }
  }
  jobs.push_back(scribe.last_job());
  return jobs;
}

}  // namespace morphflow
