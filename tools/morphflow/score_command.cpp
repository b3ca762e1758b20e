#include <tbb/parallel_for.h>

#include "detector/heat_map.hpp"
#include "engine/data/files.hpp"
#include "engine/run/runner.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/score_file.hpp"
#include "tools/morphflow/progress_display.hpp"
#include "tools/morphflow/score_trials.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::array decision_names{"bonafide", "morph", "too_small", "failed"};
constexpr std::size_t max_stem_bytes = 100;

struct Judged {
  Verdict verdict;
  std::string trained_on{};
  std::string heat_map{};
};

// The number keeps photos of one name apart.
std::string draw_heat_map(const SavedDetector& detector, const Rows& trials, std::size_t index,
                          const fs::path& folder) {
  const std::string stem = fs::path(trials[index]->name()).stem();
  const fs::path path = folder / fmt::format("{}-{}.png", index + 1, stem.size() > max_stem_bytes ? "photo" : stem);
  write_private_file(path, heat_map_png(detector, trials[index]));
  return path;
}

std::vector<Judged> judge_all(const SavedDetector& detector, const Rows& trials, const fs::path& heat_maps) {
  std::vector<Judged> all(trials.size());
  std::atomic<std::size_t> done = 0;
  const ProgressDisplay display(
      [&] { return ProgressDisplay::Reading{.unit = "photos", .done = done, .total = trials.size()}; });
  const std::size_t batch = detector.batch_size();
  tbb::parallel_for(0UZ, trials.size(), batch, [&](std::size_t index) {
    for (Verdict& verdict : detector.judge(std::span(trials).subspan(index, std::min(batch, trials.size() - index)))) {
      const bool is_drawn = !heat_maps.empty() && !std::isnan(verdict.score);
      all[index] = {.verdict = std::move(verdict),
                    .trained_on = detector.shared_with(*trials[index]).value_or(""),
                    .heat_map = is_drawn ? draw_heat_map(detector, trials, index, heat_maps) : ""};
      ++index;
      ++done;
    }
  });
  return all;
}

TextTable table_of(const Rows& trials, const std::vector<Judged>& all) {
  Rows lines;
  for (const auto& [trial, judged] : std::views::zip(trials, all)) {
    const Verdict& verdict = judged.verdict;
    const auto number = [](float value) { return std::isnan(value) ? "" : fmt::to_string(value); };
    Row line{.attributes = trial->attributes};
    line.attributes.set("score", number(verdict.score));
    line.attributes.set("threshold", number(verdict.threshold));
    line.attributes.set("decision", decision_names.at(std::to_underlying(verdict.decision)));
    line.attributes.set("reason", verdict.reason);
    line.attributes.set(leak_column, judged.trained_on);
    line.attributes.set("heat_map", judged.heat_map);
    lines.push_back(std::make_shared<const Row>(std::move(line)));
  }
  TextTable table{.header = attribute_names(lines)};
  std::erase_if(table.header, [&](const std::string& column) {
    const bool is_optional =
        std::ranges::contains(Texts{leak_column, "heat_map", "live_subject", "contributor"}, column);
    return is_optional && std::ranges::all_of(lines, [&](const RowPtr& line) { return (*line)[column].empty(); });
  });
  std::ranges::for_each(lines, [&](const RowPtr& line) { table.rows.push_back(values_of(*line, table.header)); });
  return table;
}

void summarise(const std::vector<Judged>& all) {
  const auto has_leak = [](const Judged& judged) { return !judged.trained_on.empty(); };
  if (const auto first = std::ranges::find_if(all, has_leak); first != all.end()) {
    say(fmt::format(
        "warning: leak: the detector was trained on {}. The column `{}` marks {} such rows, and `morphflow metrics` "
        "refuses them.",
        first->trained_on, leak_column, std::ranges::count_if(all, has_leak)));
  }
  const auto count = [&](Decision decision) {
    return std::ranges::count(all, decision, [](const Judged& judged) { return judged.verdict.decision; });
  };
  if (count(Decision::failed) == std::ssize(all)) {
    throw RunError("nothing could be judged{}", all.empty() ? "" : ": " + all.front().verdict.reason);
  }
  if (count(Decision::too_small) + count(Decision::failed) > 0) {
    say(fmt::format("Not judged: {} too small, {} failed. The column `reason` says why.", count(Decision::too_small),
                    count(Decision::failed)));
  }
}

}  // namespace

void score_command(const ScoreArguments& arguments) {
  const SavedDetector detector(arguments.detector);
  if (arguments.files.empty()) {
    nlohmann::json description = detector.provenance();
    description["judges"] = detector.is_differential() ? "pairs" : "photos";
    fmt::print("{}\n", description.dump(2));
    return;
  }
  with_threads(arguments.threads, [&] {
    const Rows trials = trials_to_score(arguments, detector.is_differential());
    const std::vector<Judged> all = judge_all(detector, trials, arguments.heat_maps);
    print(table_of(trials, all));
    summarise(all);
  });
}

}  // namespace morphflow
