#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.hpp"

// From what a command line says of a graph to its plan.
namespace morphflow {

struct GraphArguments {
  // A file, or the name of a shipped graph.
  std::filesystem::path graph;
  std::vector<std::string> overrides;
  std::filesystem::path cache;
  int threads = 1;
  // For a trial: the last node, and the most photos.
  std::string until;
  std::optional<std::size_t> limit;
  // A file from freeze_graph(), to be read in place of the graph's own files.
  std::filesystem::path frozen;

  [[nodiscard]] bool is_trial() const { return !until.empty() || limit; }
};

// It tells the user of any damage.
Cache open_cache(const std::filesystem::path& folder);

// Throws InputError, with every mistake in the graph and its inputs that can be found. The plan is never freed, since
// that takes a tenth as long as making it.
const Plan& plan_for(const GraphArguments& arguments, Cache& cache, PlanOptions options);

}  // namespace morphflow
