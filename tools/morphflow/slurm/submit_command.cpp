#include <ranges>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>

#include "engine/run/runner.hpp"
#include "tools/morphflow/frozen_graph.hpp"
#include "tools/morphflow/graph_files.hpp"
#include "tools/morphflow/memory.hpp"
#include "tools/morphflow/results_folder.hpp"
#include "tools/morphflow/shell.hpp"
#include "tools/morphflow/slurm/jobs.hpp"
#include "tools/morphflow/slurm/submission.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

Texts ids_of(const Submission& submission) {
  return {std::from_range, submission.jobs | std::views::transform(&Submission::Queued::id)};
}

void check_earlier_jobs(const fs::path& out) {
  const std::optional<Submission> earlier = Submission::latest(out);
  const auto is_active = [](const std::string& state) { return state != "COMPLETING"; };
  if (earlier && std::ranges::any_of(std::views::values(earlier->in_queue()), is_active)) {
    throw InputError("jobs for {} are still in the queue; wait for them, or end them with `scancel {}`", out.string(),
                     fmt::join(ids_of(*earlier), " "));
  }
}

// A stage starts only if the one before succeeded, since its tasks would each make up for what is missing. The last job
// starts in any case, and then names that.
Texts sbatch_words(const Job& job, const Submission& earlier) {
  // Slurm reads a log's whole path as a pattern.
  const std::string log = boost::replace_all_copy((earlier.folder / job.name).string(), "%", "%%");
  Texts words{"sbatch", "--parsable", "--output=" + log + (job.tasks.empty() ? ".log" : "-%a.log")};
  if (!earlier.jobs.empty() && job.name == Job::last) {
    words.push_back(fmt::format("--dependency=afterany:{}", fmt::join(ids_of(earlier), ":")));
  } else if (!earlier.jobs.empty()) {
    words.append_range(Texts{"--dependency=afterok:" + earlier.jobs.back().id, "--kill-on-invalid-dep=yes"});
  }
  words.push_back(job.name + ".sh");
  return words;
}

void print_scripts(const std::vector<Job>& jobs, Submission imagined) {
  for (const Job& job : jobs) {
    fmt::print("### {}: {}\n{}\n", job.work, shell_line(sbatch_words(job, imagined)), job.script);
    imagined.jobs.push_back({.name = job.name, .id = job.name, .tasks = {}});
  }
}

void queue(const std::vector<Job>& jobs, Submission& submission) {
  TextTable table{.header = {"job", "id", "tasks", "work"}};
  submission.save();
  try {
    for (const Job& job : jobs) {
      write_file(submission.folder / (job.name + ".sh"), job.script);
      // On some clusters, a semicolon and the cluster's name follow the id.
      const std::string answer = ask_slurm(sbatch_words(job, submission), submission.folder);
      const std::string id = answer.substr(0, answer.find_first_not_of("0123456789"));
      if (id.empty()) {
        throw RunError("sbatch gave no job id, but: {}", answer);
      }
      submission.jobs.push_back({.name = job.name, .id = id, .tasks = job.tasks});
      submission.save();
      table.rows.push_back({job.name, id, fmt::to_string(std::max<std::size_t>(job.tasks.size(), 1)), job.work});
    }
  } catch (const std::exception& error) {
    if (!submission.jobs.empty()) {
      Texts words{"scancel"};
      words.append_range(ids_of(submission));
      ask_slurm(words);
    }
    throw RunError("{}\nNo job is left in the queue. `morphflow submit --help` lists what jobs ask for.", error.what());
  }
  print(table);
}

}  // namespace

void submit_command(const SubmitArguments& arguments) {
  const Site site = Site::read(arguments.site_file, arguments.site);
  const fs::path out = arguments.results_folder();
  if (fs::absolute(out).native().contains('\\')) {
    throw InputError("Slurm cannot number logs below a path with a backslash; choose another --out");
  }
  if (!arguments.is_dry_run) {
    check_earlier_jobs(out);
  }
  with_threads(arguments.threads, [&] {
    Cache cache = open_cache(arguments.cache);
    // The photos' digests are kept, which spares each task reading them all.
    const Plan& plan = plan_for(arguments, cache, {.will_run = !arguments.is_dry_run});
    cache.flush();
    std::ranges::for_each(plan.notes, say);
    if (site.memory) {
      MemoryBudget::of(plan, *site.memory, 1);
    }
    Submission submission{.folder = Submission::next_folder(out)};
    const std::vector<Job> jobs = jobs_for(plan, arguments, site, submission.folder);
    if (arguments.is_dry_run) {
      print_scripts(jobs, submission);
      return;
    }
    // It refuses now what the last job would refuse.
    std::ignore = ResultsFolder(out, plan.graph->path.filename());
    write_file(submission.folder / Submission::graph_file, freeze_graph(arguments.graph, arguments.overrides));
    queue(jobs, submission);
    say(fmt::format("`morphflow status {}` shows how far they are.", shell_word(out)));
  });
}

}  // namespace morphflow
