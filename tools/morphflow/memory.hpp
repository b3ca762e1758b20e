#pragma once

#include <cstddef>

#include "engine/plan/plan.hpp"

namespace morphflow {

// The least of what Slurm has granted, what the control group allows and what the machine has.
std::size_t memory_of_job();

// What the process holds, without the files that it has mapped.
std::size_t memory_in_use();

// How a run that has been planned keeps within a limit.
struct MemoryBudget {
  int threads = 1;
  std::size_t for_fits = 0;

  // Throws InputError if the run cannot, with what it would need.
  static MemoryBudget of(const Plan& plan, std::size_t limit, int threads);

  // What a process like this one needs with so many threads, and a fit of that size.
  static std::size_t needed(int threads, std::size_t fit_bytes);
};

}  // namespace morphflow
