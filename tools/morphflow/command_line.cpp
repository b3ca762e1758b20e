#include "tools/morphflow/command_line.hpp"

#include <charconv>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/ranges.h>
#include <tbb/info.h>

#include "nodes/assets/assets.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/completion.hpp"
#include "tools/morphflow/graph_files.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/shell.hpp"
#include "tools/morphflow/slurm/site.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

CLI::Validator a_count() { return CLI::Range(1, 1'000'000'000).description(""); }

void add_cache_option(CLI::App& command, std::filesystem::path& cache) {
  cache = user_folder("MORPHFLOW_CACHE", "XDG_CACHE_HOME", ".cache", "morphflow");
  command.add_option("--cache", cache, "Default: $MORPHFLOW_CACHE, or " + cache.string())->type_name("DIR");
}

void add_threads_option(CLI::App& command, int& threads) {
  threads = tbb::info::default_concurrency();
  command.add_option("--threads", threads, "Default: the cores that this job may use")
      ->envname("SLURM_CPUS_PER_TASK")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
}

// With `names_node`, the last node follows the graph, and is no option.
void add_graph_options(CLI::App& command, GraphArguments& arguments, bool names_node = false) {
  const auto* graph =
      command.add_option("graph", arguments.graph, "A YAML file, or a shipped graph")->required()->type_name("GRAPH");
  if (names_node) {
    command.add_option("node", arguments.until, "The node to look at")->required()->type_name("NODE");
  }
  command
      .add_option("overrides", arguments.overrides,
                  "Sets a param, or narrows a sweep: manifest=a.csv,b.csv detector=hog")
      ->type_name("NAME=VALUE");
  add_cache_option(command, arguments.cache);
  add_threads_option(command, arguments.threads);
  if (!names_node) {
    command.add_option("--until", arguments.until, "For a trial: stop at this node")->type_name("NODE");
  }
  command.add_option("--limit", arguments.limit, "For a trial: use only this many photos")
      ->check(a_count())
      ->type_name("N");
  command.footer([graph] { return graph_help_text(graph->empty() ? "" : graph->results().front()); });
}

void add_results_options(CLI::App& command, RunArguments& arguments) {
  command.add_option("--out", arguments.out, "Where the results go. Default: results/GRAPH, or results/GRAPH-trial")
      ->type_name("DIR");
  command.add_flag("--faces", arguments.shows_faces, "Show the photos of the worst errors in the report");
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

std::string command_text(std::span<char*> words) {
  return "morphflow " + shell_line({std::from_range, words.subspan(1)});
}

// Each of these adds a command, whose arguments live as long as its callback.

void add_run(CLI::App& program, std::span<char*> words) {
  const auto arguments = std::make_shared<RunArguments>();
  arguments->command = command_text(words);
  CLI::App& run = *program.add_subcommand("run", "Run a graph. Ctrl-C keeps what was finished.");
  add_graph_options(run, *arguments);
  add_results_options(run, *arguments);
  run.add_option("--trace", arguments->trace, "Write a timeline for Perfetto")->type_name("FILE.json");
  run.add_option_function<std::string>(
         "--memory", [=](const std::string& size) { arguments->memory = read_size(size, "--memory"); },
         "The most that the run may hold: 8G. Default: the job's limit")
      ->type_name("SIZE");
  // For the scripts that `submit` writes.
  run.add_option("--frozen", arguments->frozen)->group("");
  run.add_option("--receipt", arguments->receipt)->group("");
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

void add_plan(CLI::App& program) {
  const auto arguments = std::make_shared<GraphArguments>();
  CLI::App& plan = *program.add_subcommand("plan", "List what is cached, what would run, and why.");
  add_graph_options(plan, *arguments);
  auto* resolved = plan.add_flag("--resolved", "Print the graph instead, with every default filled in");
  const auto* dot = plan.add_flag("--dot", "Draw the plan instead, for Graphviz")->excludes(resolved);
  plan.callback([=] {
    const PlanView other = *dot ? PlanView::dot : PlanView::table;
    plan_command(*arguments, *resolved ? PlanView::resolved : other);
  });
}

void add_show(CLI::App& program, std::span<char*> words) {
  const auto arguments = std::make_shared<ShowArguments>();
  arguments->command = command_text(words);
  CLI::App& show = *program.add_subcommand("show", "Look at one node's output, as a table or a contact sheet.");
  add_graph_options(show, *arguments, true);
  show.add_option("--rows", arguments->rows, "How many of each instance. Default: 24")
      ->check(a_count())
      ->type_name("N");
  show.add_option("--out", arguments->sheet, "For a contact sheet. Default: results/GRAPH.NODE.png")
      ->type_name("FILE.png");
  show.callback([=] { show_command(*arguments); });
}

void add_submit(CLI::App& program) {
  const auto arguments = std::make_shared<SubmitArguments>();
  CLI::App& submit =
      *program.add_subcommand("submit", "Run a graph as Slurm jobs. Submitting again does only what is missing.");
  add_graph_options(submit, *arguments);
  submit.get_option("--threads")->description("For planning, here; --cpus is for the jobs");
  add_results_options(submit, *arguments);
  submit.add_flag("--dry-run", arguments->is_dry_run, "Print the scripts, and write nothing");
  submit
      .add_option("--site", arguments->site_file,
                  "Defaults for the options below. Default: $MORPHFLOW_SITE, or ~/.config/morphflow/site.yaml")
      ->type_name("FILE");
  for (const Site::Key& key : Site::keys()) {
    submit
        .add_option_function<std::string>(
            "--" + boost::replace_all_copy(std::string(key.name), "_", "-"),
            [=](const std::string& value) { arguments->site[key.name] = value; }, key.doc)
        ->type_name(key.type);
  }
  submit.callback([=] { submit_command(*arguments); });
}

void add_status(CLI::App& program) {
  const auto run = std::make_shared<std::filesystem::path>();
  CLI::App& status =
      *program.add_subcommand("status", "Show how far submitted jobs are, and the logs of those that failed.");
  status.add_option("run", *run, "The graph, or the folder that --out named")->required()->type_name("GRAPH|DIR");
  const auto* before_results = status.add_flag("--before-results")->group("");
  status.callback([=] { status_command(*run, before_results->count() > 0); });
}

void add_cache(CLI::App& program) {
  const auto arguments = std::make_shared<CleanArguments>();
  const auto group = std::make_shared<std::string>();
  CLI::App& cache = *program.add_subcommand("cache", "List, verify, clean or share the cache.")->require_subcommand(1);
  const auto add = [&](const char* name, const char* doc, std::function<void()> action) {
    CLI::App* command = cache.add_subcommand(name, doc)->callback(std::move(action));
    add_cache_option(*command, arguments->cache);
    return command;
  };
  add("list", "Show its size by node, and the ages.", [=] { list_cache_command(arguments->cache); });
  add("verify", "Check every checksum.", [=] { verify_cache_command(arguments->cache); });
  CLI::App& clean = *add("clean", "Merge small packs, and remove what the options say. It is safe beside runs.",
                         [=] { clean_cache_command(*arguments); });
  clean.add_option("--older-than", arguments->older_than, "Remove what was written longer ago: 30d")->type_name("AGE");
  clean.add_option("--max-size", arguments->max_size, "Remove the oldest until the rest fits: 50G")->type_name("SIZE");
  clean.add_option("--keep", arguments->keep, "Remove what this graph, and each other --keep, does not need")
      ->type_name("GRAPH [NAME=VALUE]");
  clean.add_flag("--damaged", arguments->drops_damaged, "Remove what fails its checksum");
  add("share", "Let a group read it and add to it.", [=] { share_cache_command(arguments->cache, *group); })
      ->add_option("group", *group, "A group that you are in")
      ->required()
      ->type_name("NAME");
  add("unshare", "Make it private again.", [=] { share_cache_command(arguments->cache, std::nullopt); });
}

void add_nodes(CLI::App& program) {
  const auto type = std::make_shared<std::string>();
  const auto format = std::make_shared<std::string>();
  CLI::App& nodes = *program.add_subcommand("nodes", "List the node types, or describe one.");
  nodes.add_option("type", *type, "A node type")->type_name("NAME");
  nodes.add_option("--format", *format, "markdown, or schema for the JSON Schema of graphs")
      ->check(CLI::IsMember({"markdown", "schema"}).description(""))
      ->type_name("FORM");
  nodes.callback([=] { nodes_command(*type, *format); });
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

void add_score(CLI::App& program) {
  const auto arguments = std::make_shared<ScoreArguments>();
  CLI::App& score = *program.add_subcommand("score", "Judge photos with a saved detector.");
  score.add_option("detector", arguments->detector, "The detector.h5 of a run")->required()->type_name("FILE");
  score.add_option("photos", arguments->files, "Photos, or CSV manifests. Without any, describe the detector")
      ->type_name("FILE");
  score.add_option("--live", arguments->live, "For a differential detector: the trusted photo to judge them beside")
      ->type_name("FILE");
  score.add_option("--heat-maps", arguments->heat_maps, "Also draw where the evidence lies, into this folder")
      ->type_name("DIR");
  add_threads_option(score, arguments->threads);
  score.callback([=] { score_command(*arguments); });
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

void add_words(CLI::App& command, const std::string& name, Vocabulary& vocabulary) {
  Texts& words = vocabulary[name];
  for (const CLI::Option* option :
       command.get_options([](const CLI::Option* it) { return !it->get_group().empty(); })) {
    std::ranges::for_each(option->get_lnames(), [&](const std::string& word) { words.push_back("--" + word); });
  }
  for (CLI::App* inner : command.get_subcommands({})) {
    words.push_back(inner->get_name());
    add_words(*inner, name.empty() ? inner->get_name() : name + " " + inner->get_name(), vocabulary);
  }
}

}  // namespace

int dispatch(std::span<char*> words) {
  CLI::App program("Runs face morphing attack detection experiments that are declared as YAML graphs.", "morphflow");
  program.set_version_flag("--version", "morphflow " MORPHFLOW_VERSION);
  program.footer("Exit status: 0 done, 1 the run failed, 2 the command line, the graph or an input list is wrong.");
  program.require_subcommand(0, 1);
  program.get_formatter()->enable_footer_formatting(false);
  add_run(program, words);
  add_check(program);
  add_plan(program);
  add_show(program, words);
  add_nodes(program);
  add_scan(program);
  add_metrics(program);
  add_score(program);
  add_fetch(program);
  add_cache(program);
  add_submit(program);
  add_status(program);
  // The shells' scripts ask with words that are half typed.
  if (words.size() > 1 && std::string_view(words[1]) == "complete") {
    Vocabulary vocabulary;
    add_words(program, "", vocabulary);
    complete_command({std::from_range, words.subspan(2)}, vocabulary);
    return 0;
  }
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

}  // namespace morphflow
