#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.hpp"
#include "nodes/evaluation/error_rates.hpp"
#include "nodes/scan/scan.hpp"

// Each throws InputError for exit status 2, and any other exception for 1.
namespace morphflow {

struct GraphArguments {
  std::filesystem::path graph;
  std::vector<std::string> overrides;
  std::filesystem::path cache;
  int threads = 1;
};

struct RunArguments : GraphArguments {
  // The default if empty.
  std::filesystem::path out;
  std::optional<Shard> shard;
  // As it was typed, for the record.
  std::string command;
  // Whether the report shows the photos of the worst errors.
  bool shows_faces = false;
};

// On SIGINT or SIGTERM it keeps what was finished, and then dies of the signal.
void run_command(const RunArguments& arguments);
void check_command(const GraphArguments& arguments);

struct MetricsArguments {
  std::vector<std::filesystem::path> files;
  // In place of those, a list for each class.
  std::filesystem::path bona_fide;
  std::filesystem::path morphs;
  std::string morph_label;
  // "morph" or "bonafide", if the user said.
  std::string higher;
  std::vector<std::string> per;
  std::vector<std::string> by;
  // A threshold is fixed on these scores at the target, or is given.
  std::filesystem::path validation;
  Target target;
  std::optional<double> threshold;
  bool with_intervals = true;
  bool compares = false;
  // Empty for what suits standard output.
  std::string format;
};

void metrics_command(const MetricsArguments& arguments);

void scan_command(const ScanOptions& options);

// All types if `type` is empty.
void nodes_command(const std::string& type);

// Lists the assets if no name is given.
void fetch_command(const std::vector<std::string>& names, const std::string& mirror);

}  // namespace morphflow
