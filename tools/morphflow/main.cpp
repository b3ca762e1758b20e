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

namespace morphflow {
namespace {

constexpr int run_failed = 1;
constexpr int input_is_wrong = 2;

void prepare_process() {
  // The engine owns the threads, and failures are reported by row.
  cv::setNumThreads(0);
  openblas_set_num_threads(1);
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

int dispatch(std::span<char*> words) {
  CLI::App program("Runs face morphing attack detection experiments that are declared as YAML graphs.", "morphflow");
  program.set_version_flag("--version", "morphflow " MORPHFLOW_VERSION);
  program.footer("Exit status: 0 done, 1 the run failed, 2 the command line, the graph or an input list is wrong.");
  program.require_subcommand(0, 1);

  RunArguments running;
  running.command = fmt::format("morphflow {}", fmt::join(words.subspan(1), " "));
  std::string shard = "1/1";
  int stage = 1;
  CLI::App& run = *program.add_subcommand("run", "Run a graph. Ctrl-C keeps what was finished.");
  add_graph_options(run, running);
  run.add_option("--out", running.out, "Where the results go. Default: results/GRAPH")->type_name("DIR");
  run.add_option("--shard", shard, "Do only this share of one stage, into the cache")->type_name("I/N");
  run.add_option("--stage", stage, "That stage; maps and fits take turns. Default: 1")->type_name("S");
  run.callback([&] {
    if (run.count("--shard") + run.count("--stage") > 0) {
      running.shard = read_shard(shard, stage);
    }
    run_command(running);
  });

  GraphArguments checking;
  CLI::App& check = *program.add_subcommand("check", "Report every mistake and leak, without running anything.");
  add_graph_options(check, checking);
  check.callback([&] { check_command(checking); });

  std::string type;
  CLI::App& nodes = *program.add_subcommand("nodes", "List the node types, or describe one.");
  nodes.add_option("type", type, "A node type")->type_name("NAME");
  nodes.callback([&] { nodes_command(type); });

  std::vector<std::string> names;
  std::string mirror;
  CLI::App& fetch = *program.add_subcommand("fetch", "Download faces and models. No other command uses the network.");
  fetch.add_option("names", names, "Without any, list what there is")->type_name("NAME");
  fetch.add_option("--mirror", mirror, "A server with a copy of an asset folder")
      ->envname("MORPHFLOW_MIRROR")
      ->type_name("URL");
  fetch.footer("Files go to $MORPHFLOW_ASSETS, or " + assets_folder().string() + ".");
  fetch.callback([&] { fetch_command(names, mirror); });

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
