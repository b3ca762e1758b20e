#include "tools/morphflow/supervised_run.hpp"

#include <csignal>

#include <malloc.h>

#include "tools/morphflow/memory.hpp"
#include "tools/morphflow/progress_display.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> last_signal = 0;

// A second signal has its usual effect.
void catch_signals() {
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  action.sa_handler = [](int number) {
    last_signal = number;
    interrupted = true;
  };
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) {
    sigaction(number, &action, nullptr);
  }
}

// What the process holds if that is more than the limit, and else 0. What the allocator keeps for reuse does not count.
std::size_t memory_past(std::size_t limit) {
  if (memory_in_use() <= limit) {
    return 0;
  }
  malloc_trim(0);
  const std::size_t held = memory_in_use();
  return held > limit ? held : 0;
}

// A long fit, or else the earliest kind of work that is not done.
ProgressDisplay::Reading read_progress(const Progress& progress) {
  if (const auto fit = progress.long_fit.load()) {
    return {.unit = "steps of " + fit->label, .done = fit->done, .total = fit->total, .remark = fit->remark};
  }
  for (const auto& [unit, count] : {std::pair("photos", &progress.rows), std::pair("fits", &progress.fits),
                                    std::pair("scores", &progress.fitted_rows)}) {
    if (const std::size_t done = count->done; done < count->total) {
      return {.unit = unit, .done = done, .total = count->total};
    }
  }
  return {};
}

}  // namespace

const std::atomic<bool>* interrupt_flag() { return &interrupted; }

void run_with_progress(Runner& runner, std::size_t memory) {
  std::atomic<std::size_t> too_much = 0;
  const ProgressDisplay display([&] {
    if (const std::size_t held = too_much == 0 ? memory_past(memory) : 0; held > 0) {
      too_much = held;
      interrupted = true;
    }
    return read_progress(runner.progress());
  });
  catch_signals();
  try {
    runner.run();
  } catch (const Interrupted&) {
    if (too_much == 0) {
      throw;
    }
    throw RunError(
        "the run came to hold {}, and may use {}. What was finished is in the cache; go on with more --memory or fewer "
        "--threads",
        size_text(too_much), size_text(memory));
  }
}

void run_interruptibly(int threads, const std::function<void()>& work) {
  try {
    with_threads(threads, work);
  } catch (const Interrupted&) {
    say("Interrupted. What was finished is in the cache, and the same command goes on from there.");
    // A shell stops a loop of commands only if they die of the signal.
    std::raise(last_signal);
    throw;
  }
}

}  // namespace morphflow
