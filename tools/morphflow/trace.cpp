#include "tools/morphflow/trace.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace morphflow {

void write_trace(const std::filesystem::path& path, const Ledger& ledger, Ledger::Clock::time_point start,
                 Ledger::Clock::time_point planned) {
  const auto microseconds = [&](Ledger::Clock::time_point time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time - start).count();
  };
  TextFile file(path);
  const auto add = [&](nlohmann::json event, const Ledger::Span& span) {
    event.update({{"ph", "X"},
                  {"pid", getpid()},
                  {"tid", span.thread},
                  {"ts", microseconds(span.start)},
                  {"dur", microseconds(span.end) - microseconds(span.start)}});
    file.add(event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  };
  file.add(R"({"format_version": 1, "traceEvents": [)");
  add({{"name", "planning"}, {"cat", "engine"}},
      {.work = nullptr, .count = 0, .thread = gettid(), .start = start, .end = planned});
  for (const Ledger::Span& span : ledger.spans()) {
    file.add(",\n");
    add({{"name", span.work->name()},
         {"cat", span.work->spec().type},
         {"args", {{"at", span.work->coordinates.text()}, {"count", span.count}}}},
        span);
  }
  file.add("]}\n");
  file.close();
}

}  // namespace morphflow
