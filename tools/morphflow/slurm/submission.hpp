#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace morphflow {

// The jobs of one `submit`. Their scripts, logs and receipts lie in a numbered folder below OUT.jobs.
struct Submission {
  static constexpr std::string_view graph_file = "graph.json";

  struct Queued {
    std::string name;
    std::string id;
    std::set<std::size_t> tasks;
  };

  std::filesystem::path folder{};
  std::vector<Queued> jobs{};

  static std::filesystem::path next_folder(const std::filesystem::path& out);
  static std::optional<Submission> latest(const std::filesystem::path& out);

  void save() const;

  // The states of those of its tasks that Slurm still has, by "JOB_TASK" or "JOB". Throws RunError.
  [[nodiscard]] std::map<std::string, std::string> in_queue() const;
};

// Runs one of Slurm's commands, and returns what it prints. Throws RunError.
std::string ask_slurm(std::vector<std::string> words, const std::filesystem::path& folder = ".");

}  // namespace morphflow
