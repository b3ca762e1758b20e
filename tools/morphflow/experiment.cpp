#include "tools/morphflow/experiment.hpp"

#include "detector/saving.hpp"
#include "tools/morphflow/frozen_graph.hpp"
#include "tools/morphflow/graph_files.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {

Cache open_cache(const std::filesystem::path& folder) {
  return {folder, [](const std::string& warning) { say("warning: " + warning); }};
}

const Plan& plan_for(const GraphArguments& arguments, Cache& cache, PlanOptions options) {
  options.row_limit = arguments.limit;
  Mistakes mistakes;
  Graph graph =
      Graph::parse_sound_part(arguments.frozen.empty() ? find_graph(arguments.graph) : thaw_graph(arguments.frozen),
                              arguments.overrides, mistakes);
  // A run says at once what it has found, since planning the rest reads the photos.
  if (!mistakes.empty() && !options.will_run) {
    mistakes.attempt([&] { make_plan(graph, cache, {.will_run = false, .row_limit = arguments.limit}); });
  }
  mistakes.throw_if_any();
  if (!arguments.until.empty()) {
    graph.stop_at(arguments.until);
  }
  Plan& plan = *new Plan(make_plan(std::move(graph), cache, options));
  check_saving(plan);
  if (arguments.limit) {
    plan.notes.insert(plan.notes.begin(),
                      fmt::format("This is a trial on at most {} of the photos (--limit).", *arguments.limit));
  }
  return plan;
}

}  // namespace morphflow
