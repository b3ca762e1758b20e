#include "tools/morphflow/run_record.hpp"

#include <nlohmann/json.hpp>

namespace morphflow {
namespace {

constexpr int format_version = 1;

double to_milliseconds(double seconds) { return std::round(1000 * seconds) / 1000; }

}  // namespace

std::string run_record(const Plan& plan, const Ledger& ledger, const Results& results, const WrittenFiles& files,
                       int threads, double seconds) {
  nlohmann::ordered_json record{{"format_version", format_version},
                                {"status", results.verdict.empty() ? "done" : "failed"},
                                {"error", results.verdict},
                                {"seconds", to_milliseconds(seconds)},
                                {"threads", threads},
                                {"drawn_faces", results.from_drawn_faces},
                                {"notes", results.notes}};
  for (const auto& [name, value] : results.provenance) {
    (name == "command" || name == "content" || name == "recipes" ? record : record["versions"])[name] = value;
  }
  record["graph"] = plan.graph->resolved();
  const auto tallies = ledger.tallies();
  for (const GraphNode& node : plan.graph->nodes) {
    const NodeTally& tally = tallies.at(node.name);
    record["nodes"][node.name] = {{"type", node.spec->type},
                                  {"computed", tally.computed},
                                  {"cached", tally.cached},
                                  {"failed", tally.failed},
                                  {"seconds", to_milliseconds(tally.seconds)}};
  }
  const auto texts = [](const ResultsFolder::Names& names) {
    return std::vector<std::string>(names.begin(), names.end());
  };
  record["files"] = {{"results", texts(files.results)}, {"outputs", texts(files.outputs)}};
  return record.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace morphflow
