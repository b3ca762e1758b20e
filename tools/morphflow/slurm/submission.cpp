#include "tools/morphflow/slurm/submission.hpp"

#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"
#include "nodes/external/process.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::string_view record_file = "jobs.json";
constexpr std::size_t max_record_bytes = std::size_t{64} << 20U;
// A busy controller can take this long to answer.
constexpr std::chrono::minutes slurm_timeout{5};

fs::path jobs_folder(const fs::path& out) {
  return (fs::absolute(out).lexically_normal() / "").parent_path() += ".jobs";
}

int last_number(const fs::path& out) {
  int last = 0;
  std::error_code none_yet;
  for (const fs::path& folder : fs::directory_iterator(jobs_folder(out), none_yet)) {
    last = std::max(last, static_cast<int>(std::strtol(folder.filename().c_str(), nullptr, 10)));
  }
  return last;
}

}  // namespace

fs::path Submission::next_folder(const fs::path& out) {
  return jobs_folder(out) / std::to_string(last_number(out) + 1);
}

std::optional<Submission> Submission::latest(const fs::path& out) {
  Submission submission{.folder = jobs_folder(out) / std::to_string(last_number(out))};
  if (!fs::exists(submission.folder / record_file)) {
    return std::nullopt;
  }
  const auto record = nlohmann::json::parse(read_text(submission.folder / record_file, max_record_bytes));
  if (record.at("format_version") != format_version) {
    throw InputError("{} was written by another version of morphflow", submission.folder.string());
  }
  for (const auto& job : record.at("jobs")) {
    submission.jobs.push_back({.name = job.at("name"), .id = job.at("id"), .tasks = job.at("tasks")});
  }
  return submission;
}

void Submission::save() const {
  nlohmann::json record{{"format_version", format_version}, {"jobs", nlohmann::json::array()}};
  for (const auto& [name, id, tasks] : jobs) {
    record["jobs"].push_back({{"name", name}, {"id", id}, {"tasks", tasks}});
  }
  const Unfinished unfinished(folder);
  write_file(unfinished.path(), record.dump());
  unfinished.finish(folder / record_file);
}

std::map<std::string, std::string> Submission::in_queue() const {
  if (jobs.empty()) {
    return {};
  }
  // Asking for the jobs by their ids is an error once Slurm has forgotten them. Names guard against ids that are
  // reused.
  std::string names;
  std::ranges::for_each(jobs,
                        [&](const Queued& job) { names += (names.empty() ? "morphflow-" : ",morphflow-") + job.name; });
  std::istringstream lines(
      ask_slurm({"squeue", "--all", "--noheader", "--array", "--name=" + names, "--format=%i %T"}));
  std::map<std::string, std::string> states;
  for (std::string task, state; lines >> task >> state;) {
    if (std::ranges::contains(jobs, task.substr(0, task.find('_')), &Queued::id)) {
      states[task] = state;
    }
  }
  return states;
}

std::string ask_slurm(std::vector<std::string> words, const fs::path& folder) {
  return Process{.words = std::move(words), .folder = folder, .timeout = slurm_timeout}.run();
}

}  // namespace morphflow
