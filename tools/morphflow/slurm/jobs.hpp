#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/slurm/site.hpp"

// From a plan to the scripts of its Slurm jobs.
namespace morphflow {

struct Job {
  static constexpr std::string_view last = "results";

  // "stage1", and at the end `last`.
  std::string name{};
  // "1110 photos", "3 fits"
  std::string work{};
  // The indices of its array. The last job has none.
  std::set<std::size_t> tasks{};
  std::string script{};
};

// An array for each stage with work left, and then a job for the results. The scripts read the frozen graph from
// `folder`, and leave their logs and receipts there. Throws InputError.
std::vector<Job> jobs_for(const Plan& plan, const SubmitArguments& arguments, const Site& site,
                          const std::filesystem::path& folder);

}  // namespace morphflow
