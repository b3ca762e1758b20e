#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "nodes/evaluation/error_rates.hpp"
#include "nodes/scan/scan.hpp"
#include "tools/morphflow/experiment.hpp"

// Each throws InputError for exit status 2, and any other exception for 1.
namespace morphflow {

struct RunArguments : GraphArguments {
  // The default if empty.
  std::filesystem::path out;
  std::optional<Shard> shard;
  // As it was typed, for the record.
  std::string command;
  // Whether the report shows the photos of the worst errors.
  bool shows_faces = false;
  // Where to write a timeline, if anywhere.
  std::filesystem::path trace;

  [[nodiscard]] std::filesystem::path results_folder() const;
};

// On SIGINT, SIGTERM or SIGUSR1 it keeps what was finished, and then dies of the signal.
void run_command(const RunArguments& arguments);
void check_command(const GraphArguments& arguments);

enum class PlanView : std::uint8_t { table, resolved, dot };

void plan_command(const GraphArguments& arguments, PlanView view);

struct ShowArguments : RunArguments {
  std::optional<std::size_t> rows;
  // The default if empty.
  std::filesystem::path sheet;
};

// It shows the node `until`.
void show_command(const ShowArguments& arguments);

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

// All types if `type` is empty. `format` is empty, "markdown" or "schema".
void nodes_command(const std::string& type, const std::string& format);

// Lists the assets if no name is given.
void fetch_command(const std::vector<std::string>& names, const std::string& mirror);

}  // namespace morphflow
