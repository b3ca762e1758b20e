#include <ranges>

#include <boost/algorithm/string/trim.hpp>

#include "nodes/external/process.hpp"
#include "tools/morphflow/slurm/jobs.hpp"
#include "tools/morphflow/slurm/submission.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;
using Queue = std::map<std::string, std::string>;

constexpr std::size_t log_end_bytes = 600;
constexpr std::size_t log_end_lines = 3;

// In the order of the table's columns.
enum class State : std::uint8_t { done, running, waiting, failed, not_started };

std::string end_of_log(const fs::path& log, std::size_t lines) {
  std::error_code unreadable;
  const std::string text = fs::is_regular_file(log, unreadable) ? boost::trim_copy(end_of(log, log_end_bytes)) : "";
  const Texts all = text | std::views::split('\n') | std::ranges::to<Texts>();
  std::string end;
  for (const std::string& line : all | std::views::drop(all.size() - std::min(all.size(), lines))) {
    end += "\n    " + line;
  }
  return end;
}

class Status {
 public:
  Status(fs::path folder, Queue queue) : folder_(std::move(folder)), queue_(std::move(queue)) {}

  void add(const Submission::Queued& job) {
    std::map<State, std::size_t> counts;
    for (const std::size_t task : job.tasks) {
      ++counts[add_task(fmt::format("{}-{}", job.name, task), fmt::format("{}_{}", job.id, task))];
    }
    if (job.tasks.empty()) {
      ++counts[add_task(job.name, job.id)];
    }
    using enum State;
    Fields& row = table_.rows.emplace_back(Fields{job.name, job.id});
    for (const State state : {done, running, waiting, failed, not_started}) {
      row.push_back(fmt::to_string(counts[state]));
    }
    lost_ += counts[failed] + counts[not_started];
  }

  void show() const {
    print(table_);
    std::ranges::for_each(details_, say);
    if (lost_ > 0) {
      throw RunError("{} of the tasks did not finish. The same `morphflow submit` again does only what is missing",
                     lost_);
    }
  }

 private:
  State add_task(const std::string& name, const std::string& id) {
    const fs::path log = folder_ / (name + ".log");
    if (fs::exists(folder_ / (name + ".done"))) {
      return State::done;
    }
    const auto queued = queue_.find(id);
    if (queued != queue_.end() && queued->second == "PENDING") {
      return State::waiting;
    }
    if (queued != queue_.end() && queued->second != "COMPLETING") {
      details_.push_back(fmt::format("{} is running:{}", name, end_of_log(log, 1)));
      return State::running;
    }
    if (!fs::exists(log)) {
      return State::not_started;
    }
    details_.push_back(fmt::format("{} failed; see {}{}", name, log.string(), end_of_log(log, log_end_lines)));
    return State::failed;
  }

  fs::path folder_;
  Queue queue_;
  TextTable table_{.header = {"job", "id", "done", "running", "waiting", "failed", "never_started"},
                   .figure_columns = 5};
  Texts details_;
  std::size_t lost_ = 0;
};

}  // namespace

void status_command(const fs::path& run, bool before_results) {
  std::optional<Submission> submission = Submission::latest(run);
  if (!submission) {
    submission = Submission::latest("results" / run.stem());
  }
  if (!submission) {
    throw InputError("nothing was submitted for {}; name the graph, or the folder that --out named", run.string());
  }
  // The queue is read first, so a task that ends meanwhile has its receipt. All have ended when the last job starts.
  Status status(submission->folder, before_results ? Queue() : submission->in_queue());
  for (const Submission::Queued& job : submission->jobs) {
    if (!before_results || job.name != Job::last) {
      status.add(job);
    }
  }
  status.show();
}

}  // namespace morphflow
