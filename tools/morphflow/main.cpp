#include <charconv>
#include <span>

#include <CLI/CLI.hpp>
#include <cblas.h>
#include <fmt/ranges.h>
#include <malloc.h>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <sys/resource.h>
#include <tbb/info.h>

#include "nodes/corpus/assets.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/terminal.hpp"

// Ends the threads that OpenBLAS starts when it is loaded, each of which would spin for a tenth of a second.
extern "C" int blas_thread_shutdown_();  // NOLINT(readability-identifier-naming)

namespace morphflow {
namespace {

constexpr int run_failed = 1;
constexpr int input_is_wrong = 2;

void prepare_process() {
  // The engine owns the threads, and failures are reported by row.
  cv::setNumThreads(0);
  openblas_set_num_threads(1);
  blas_thread_shutdown_();
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  // Each photo's buffers are then reused for the next, and not handed back to the system and faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // A training's batches come in a dozen sizes, whose kernels are more than oneDNN and LibTorch keep by default.
  setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384", 0);
  // A large cache has more packs than the usual limit of 1,024 open files.
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

void add_graph_options(CLI::App& command, GraphArguments& arguments) {
  arguments.cache = user_folder("MORPHFLOW_CACHE", "XDG_CACHE_HOME", ".cache", "morphflow");
  arguments.threads = tbb::info::default_concurrency();
  command.add_option("graph", arguments.graph, "A YAML graph")->required()->type_name("FILE");
  command
      .add_option("overrides", arguments.overrides,
                  "Sets a param, or narrows a sweep: manifest=a.csv,b.csv detector=hog")
      ->type_name("NAME=VALUE");
  command.add_option("--cache", arguments.cache, "Default: $MORPHFLOW_CACHE, or " + arguments.cache.string())
      ->type_name("DIR");
  command.add_option("--threads", arguments.threads, "Default: the cores that this job may use")
      ->envname("SLURM_CPUS_PER_TASK")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
}

Shard read_shard(const std::string& text, int stage) {
  Shard shard{.index = 0, .count = 0, .stage = stage};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.index < 1 ||
      shard.index > shard.count) {
    throw InputError("--shard takes I/N with I from 1 to N, not '{}'", text);
  }
  return shard;
}

// Each of these adds a command, whose arguments live as long as its callback.

void add_run(CLI::App& program, std::span<char*> words) {
  const auto arguments = std::make_shared<RunArguments>();
  arguments->command = fmt::format("morphflow {}", fmt::join(words.subspan(1), " "));
  CLI::App& run = *program.add_subcommand("run", "Run a graph. Ctrl-C keeps what was finished.");
  add_graph_options(run, *arguments);
  run.add_option("--out", arguments->out, "Where the results go. Default: results/GRAPH")->type_name("DIR");
  run.add_flag("--faces", arguments->shows_faces, "Show the photos of the worst errors in the report");
  const auto* shard = run.add_option("--shard", "Do only this share of one stage, into the cache")->type_name("I/N");
  const auto* stage = run.add_option("--stage", "That stage; maps and fits take turns. Default: 1")->type_name("S");
  run.callback([=] {
    if (*shard || *stage) {
      arguments->shard = read_shard(*shard ? shard->as<std::string>() : "1/1", *stage ? stage->as<int>() : 1);
    }
    run_command(*arguments);
  });
}

void add_check(CLI::App& program) {
  const auto arguments = std::make_shared<GraphArguments>();
  CLI::App& check = *program.add_subcommand("check", "Report every mistake and leak, without running anything.");
  add_graph_options(check, *arguments);
  check.callback([=] { check_command(*arguments); });
}

void add_nodes(CLI::App& program) {
  const auto type = std::make_shared<std::string>();
  CLI::App& nodes = *program.add_subcommand("nodes", "List the node types, or describe one.");
  nodes.add_option("type", *type, "A node type")->type_name("NAME");
  nodes.callback([=] { nodes_command(*type); });
}

void add_scan(CLI::App& program) {
  const auto options = std::make_shared<ScanOptions>();
  CLI::App& scan = *program.add_subcommand("scan", "Write a manifest for dataset folders to standard output.");
  scan.add_option("paths", options->paths, "Folders of photos, and pair lists; or a CSV list to be put right")
      ->required()
      ->type_name("PATH");
  scan.add_option("--pattern", options->patterns,
                  "A regular expression for the end of a path, whose named groups are columns: "
                  "'(?<subject>\\d+)_(?<subject2>\\d+)'")
      ->allow_extra_args(false)
      ->type_name("REGEX");
  scan.add_option("--dataset", options->dataset, "The name of the corpus")->type_name("NAME");
  scan.add_option("--population", options->population, "The face database that its people come from")
      ->type_name("NAME");
  scan.add_option("--root", options->root, "Where the photos of a list from another machine are here")
      ->type_name("DIR");
  scan.add_option("--morph-label", options->morph_label, "Which of a list's two labels, such as 0 and 1, is the morph")
      ->type_name("LABEL");
  scan.callback([=] { scan_command(*options); });
}

void add_metrics(CLI::App& program) {
  const auto arguments = std::make_shared<MetricsArguments>();
  CLI::App& metrics = *program.add_subcommand("metrics", "Give the error rates of any detector's scores.");
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    return metrics.add_option(name, value, help)->type_name(type);
  };
  const auto one_of = [](const auto& words) { return CLI::IsMember(words).description(""); };
  option("scores", arguments->files, "FILE", "Tables with `label` and `score` columns, or lines of `label score`");
  auto* bona_fide = option("--bonafide", arguments->bona_fide, "FILE", "In place of those, a list of bona fide scores");
  bona_fide->needs(option("--morph", arguments->morphs, "FILE", "And one of morph scores")->needs(bona_fide));
  option("--morph-label", arguments->morph_label, "LABEL", "Which of two labels, such as 0 and 1, is the morph");
  option("--higher", arguments->higher, "CLASS", "Which scores higher: morph, the default for a table, or bonafide")
      ->check(one_of(Texts{"morph", "bonafide"}));
  option("--per", arguments->per, "COLUMNS", "Give rates for each value of these. Default: tool,contributor,attempt")
      ->delimiter(',')
      ->allow_extra_args(false);
  option("--by", arguments->by, "COLUMNS", "These tell experiments apart. Default: `detector`, and a run's axes")
      ->delimiter(',')
      ->allow_extra_args(false);
  auto* validation = option("--validation", arguments->validation, "FILE", "Fix a threshold on these scores");
  using enum Target::Rate;
  const std::map<std::string, Target::Rate> rates{{"d_eer", d_eer}, {"apcer", apcer}, {"bpcer", bpcer}};
  metrics
      .add_option_function<std::string>(
          "--at", [=](const std::string& rate) { arguments->target.rate = rates.at(rate); },
          "Where: at d_eer, the default, or where apcer or bpcer is at most --percent")
      ->type_name("RATE")
      ->check(one_of(rates))
      ->needs(validation);
  option("--percent", arguments->target.percent, "X", "Default: 5")
      ->check(CLI::Range(0.0, 100.0).description(""))
      ->needs("--at");
  option("--threshold", arguments->threshold, "X", "Or give the threshold")->excludes(validation);
  auto* compare = metrics.add_flag("--compare", arguments->compares, "Test the detectors against each other instead");
  metrics.add_flag_callback(
             "--no-intervals", [=] { arguments->with_intervals = false; }, "Skip the resampling")
      ->excludes(compare);
  option("--format", arguments->format, "FORM", "text, csv, markdown or latex. Default: text on a terminal, else csv")
      ->check(one_of(Texts{"text", "csv", "markdown", "latex"}));
  metrics.callback([=] { metrics_command(*arguments); });
}

void add_fetch(CLI::App& program) {
  const auto names = std::make_shared<Texts>();
  const auto mirror = std::make_shared<std::string>();
  CLI::App& fetch = *program.add_subcommand("fetch", "Download faces and models. No other command uses the network.");
  fetch.add_option("names", *names, "Without any, list what there is")->type_name("NAME");
  fetch.add_option("--mirror", *mirror, "A server with a copy of an asset folder")
      ->envname("MORPHFLOW_MIRROR")
      ->type_name("URL");
  fetch.footer("Files go to $MORPHFLOW_ASSETS, or " + assets_folder().string() + ".");
  fetch.callback([=] { fetch_command(*names, *mirror); });
}

int dispatch(std::span<char*> words) {
  CLI::App program("Runs face morphing attack detection experiments that are declared as YAML graphs.", "morphflow");
  program.set_version_flag("--version", "morphflow " MORPHFLOW_VERSION);
  program.footer("Exit status: 0 done, 1 the run failed, 2 the command line, the graph or an input list is wrong.");
  program.require_subcommand(0, 1);
  add_run(program, words);
  add_check(program);
  add_nodes(program);
  add_scan(program);
  add_metrics(program);
  add_fetch(program);
  try {
    program.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? 0 : input_is_wrong;
  }
  if (program.get_subcommands().empty()) {
    fmt::print(stderr, "{}", program.help());
    return input_is_wrong;
  }
  return 0;
}

}  // namespace
}  // namespace morphflow

int main(int count, char** words) {
  using namespace morphflow;
  const auto fail = [](const char* prefix, const std::exception& error, int status) {
    say(prefix + std::string(error.what()));
    return status;
  };
  try {
    prepare_process();
    return dispatch(std::span(words, count));
  } catch (const GraphError& error) {
    return fail("", error, input_is_wrong);
  } catch (const InputError& error) {
    return fail("error: ", error, input_is_wrong);
  } catch (const std::exception& error) {
    return fail("error: ", error, run_failed);
  }
}
