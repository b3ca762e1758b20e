#pragma once

#include <atomic>
#include <functional>

#include "engine/run/runner.hpp"

// A run as its user sees it: with a progress bar, and open to signals.
namespace morphflow {

// For RunOptions. SIGINT, SIGTERM and SIGUSR1 set it, once run_with_progress() has started.
const std::atomic<bool>* interrupt_flag();

// Should the process come to hold more than `memory`, the run stops as if interrupted, and throws RunError.
void run_with_progress(Runner& runner, std::size_t memory);

// Calls `work` with that many threads. If it is interrupted, the process dies of the signal.
void run_interruptibly(int threads, const std::function<void()>& work);

}  // namespace morphflow
