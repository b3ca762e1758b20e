#pragma once

#include <atomic>
#include <functional>

#include "engine/run/runner.hpp"

// A run as its user sees it: with a progress bar, and open to signals.
namespace morphflow {

// For RunOptions. SIGINT, SIGTERM and SIGUSR1 set it, once run_with_progress() has started.
const std::atomic<bool>* interrupt_flag();

void run_with_progress(Runner& runner);

// Calls `work` with that many threads. If it is interrupted, the process dies of the signal.
void run_interruptibly(int threads, const std::function<void()>& work);

}  // namespace morphflow
