#include "tools/morphflow/progress_display.hpp"

#include <condition_variable>

#include <fmt/format.h>

#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

using Clock = std::chrono::steady_clock;
using Reading = ProgressDisplay::Reading;

constexpr std::chrono::milliseconds tick{100};
// A log gets its first line soon, and later ones ever more rarely.
constexpr std::chrono::seconds first_line_after{2};
constexpr std::chrono::seconds longest_silence{60};
constexpr std::size_t bar_width = 24;

std::string describe(const Reading& now, const Reading& first, Clock::duration elapsed) {
  std::string text = fmt::format("{}/{} {}", now.done, now.total, now.unit);
  if (now.done > first.done) {
    const double rate = static_cast<double>(now.done - first.done) / std::chrono::duration<double>(elapsed).count();
    text += now.remark.empty() ? fmt::format(", {:.{}f} a second", rate, rate < 10 ? 1 : 0) : "";
    text += fmt::format(", {} left", duration_text(static_cast<double>(now.total - now.done) / rate));
  }
  return now.remark.empty() ? text : text + ": " + now.remark;
}

void show(const std::stop_token& stop, const std::function<Reading()>& read) {
  const bool draws_bar = is_terminal(stderr);
  Reading first = read();
  Clock::time_point start = Clock::now();
  Clock::time_point last_line = start;
  Clock::duration silence = first_line_after;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  for (std::condition_variable_any sleep; !sleep.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); });) {
    const Reading now = read();
    if (now.unit != first.unit) {
      first = now;
      start = Clock::now();
    }
    if (now.total == 0) {
      continue;
    }
    const std::string text = describe(now, first, Clock::now() - start);
    if (draws_bar) {
      // Wrapping is switched off meanwhile, since only the last line could be drawn over.
      fmt::print(stderr, "\r\033[?7l[{:<{}}] {}\033[K\033[?7h", std::string(bar_width * now.done / now.total, '#'),
                 bar_width, text);
    } else if (Clock::now() - last_line >= silence) {
      say(text);
      last_line = Clock::now();
      silence = std::min<Clock::duration>(2 * silence, longest_silence);
    }
  }
  fmt::print(stderr, "{}", draws_bar ? "\r\033[K" : "");
}

}  // namespace

ProgressDisplay::ProgressDisplay(std::function<Reading()> read) : thread_(show, std::move(read)) {}

}  // namespace morphflow
