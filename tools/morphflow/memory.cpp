#include "tools/morphflow/memory.hpp"

#include <algorithm>
#include <fstream>

#include <unistd.h>

#include "tools/morphflow/quantities.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// A pack that is being filled, one that is being written, and the tables of the results.
constexpr std::size_t run_bytes = 96 * megabyte;
// A photo of a few million pixels, its copies and a face detector.
constexpr std::size_t thread_bytes = 64 * megabyte;

std::size_t variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : std::strtoull(value, nullptr, 10);
}

}  // namespace

std::size_t memory_of_job() {
  std::size_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const auto allow = [&](std::size_t bytes) { least = bytes == 0 ? least : std::min(least, bytes); };
  allow(variable("SLURM_MEM_PER_NODE") * megabyte);
  allow(variable("SLURM_MEM_PER_CPU") * variable("SLURM_CPUS_ON_NODE") * megabyte);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // A group of version 2 is bound by each one above it too. Where there is no limit, the file says "max".
    fs::path folder = "/sys/fs/cgroup";
    for (const fs::path& part : fs::path(line.starts_with("0::/") ? "." + line.substr(3) : "")) {
      std::size_t bytes = 0;
      std::ifstream((folder /= part) / "memory.max") >> bytes;
      allow(bytes);
    }
  }
  return least;
}

std::size_t memory_in_use() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  return (resident - of_files) * sysconf(_SC_PAGESIZE);
}

std::size_t MemoryBudget::needed(int threads, std::size_t fit_bytes) {
  return memory_in_use() + run_bytes + threads * thread_bytes + fit_bytes;
}

MemoryBudget MemoryBudget::of(const Plan& plan, std::size_t limit, int threads) {
  const Fit* largest = nullptr;
  std::size_t fit_bytes = 0;
  for (const Step& step : plan.steps) {
    if (step.runs_fit() && step.fit->node->needs().bytes > fit_bytes) {
      largest = step.fit;
      fit_bytes = largest->node->needs().bytes;
    }
  }
  const std::size_t least = needed(1, fit_bytes);
  if (least > limit) {
    const std::string reason = largest == nullptr ? ""
                                                  : fmt::format(", of which {} are for '{}' to hold its rows",
                                                                size_text(fit_bytes), largest->label());
    throw InputError("this run needs about {}{}, and may use {}; raise --memory, or the job's", size_text(least),
                     reason, size_text(limit));
  }
  const int more_threads = static_cast<int>(std::min<std::size_t>(threads - 1, (limit - least) / thread_bytes));
  return {.threads = 1 + more_threads, .for_fits = limit - least + fit_bytes - more_threads * thread_bytes};
}

}  // namespace morphflow
