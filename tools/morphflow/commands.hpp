#pragma once

#include <filesystem>
#include <map>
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
  // The job's limit if unset.
  std::optional<std::size_t> memory;
  // A file to make once all is done, if any.
  std::filesystem::path receipt;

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

struct SubmitArguments : RunArguments {
  std::filesystem::path site_file;
  // What the command line sets of the site.
  std::map<std::string, std::string> site;
  bool is_dry_run = false;
};

void submit_command(const SubmitArguments& arguments);

// `run` is a results folder, or the graph whose usual one is meant. With `before_results`, the last job asks, and is
// left out itself. Throws RunError if a task has failed.
void status_command(const std::filesystem::path& run, bool before_results);

struct CleanArguments {
  std::filesystem::path cache;
  std::string older_than;
  std::string max_size;
  // Each is a graph with its overrides.
  std::vector<std::vector<std::string>> keep;
  bool drops_damaged = false;
};

void list_cache_command(const std::filesystem::path& cache);
void verify_cache_command(const std::filesystem::path& cache);
void clean_cache_command(const CleanArguments& arguments);
void share_cache_command(const std::filesystem::path& cache, const std::optional<std::string>& group);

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

struct ScoreArguments {
  std::filesystem::path detector;
  // Photos or manifests. With none, it tells what the detector is.
  std::vector<std::filesystem::path> files;
  std::filesystem::path live;
  // The folder for them, if they are wanted.
  std::filesystem::path heat_maps;
  int threads = 1;
};

void score_command(const ScoreArguments& arguments);

void scan_command(const ScanOptions& options);

// All types if `type` is empty. `format` is empty, "markdown" or "schema".
void nodes_command(const std::string& type, const std::string& format);

// Lists the assets if no name is given.
void fetch_command(const std::vector<std::string>& names, const std::string& mirror);

}  // namespace morphflow
