#include "tools/morphflow/outcome.hpp"

#include <algorithm>
#include <unordered_set>

#include <hdf5.h>
#include <hwy/highway.h>
#include <tbb/version.h>

#include "nodes/corpus/trial.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

// A run fails when more than this share of a class, tool or dataset fails, and more than this many photos.
constexpr double max_failed_share = 0.05;
constexpr std::size_t max_failed_count = 3;

std::string judge_failures(const Rows& rows, const std::vector<FailedRow>& failures) {
  std::unordered_set<const Row*> failed;
  std::ranges::for_each(failures, [&](const FailedRow& failure) { failed.insert(failure.row.get()); });
  for (const char* column : {"label", "tool", "dataset"}) {
    std::map<std::string, std::pair<std::size_t, std::size_t>> counts;
    for (const RowPtr& row : failed.size() > max_failed_count ? rows : Rows()) {
      auto& [lost, all] = counts[(*row)[column]];
      lost += failed.count(row.get());
      ++all;
    }
    for (const auto& [value, count] : counts) {
      const auto [lost, all] = count;
      if (!value.empty() && lost > max_failed_count &&
          static_cast<double>(lost) > max_failed_share * static_cast<double>(all)) {
        return fmt::format("{} of the {} rows with the {} '{}' failed, which is more than {} %; failures.csv says why",
                           lost, all, column, value, 100 * max_failed_share);
      }
    }
  }
  return {};
}

// It does not depend on the order of the rows, or on where their files lie.
Digest digest_of_content(const Rows& rows) {
  std::vector<Digest> ids;
  std::ranges::transform(rows, std::back_inserter(ids), [](const RowPtr& row) { return row->id; });
  std::ranges::sort(ids);
  return Digest::of(bytes_of(std::span(ids)));
}

}  // namespace

Results gather_failures(const Plan& plan, const Ledger& ledger, const std::string& command) {
  Results results{.title = plan.graph->path.stem(),
                  .notes = plan.notes,
                  .failures = {.header = {"path", "node", "reason"}},
                  .from_drawn_faces = std::ranges::any_of(plan.rows, [](const RowPtr& row) { return is_drawn(*row); }),
                  .provenance = {{"command", command},
                                 {"content", digest_of_content(plan.rows).hex()},
                                 {"morphflow", MORPHFLOW_VERSION},
                                 {"libraries", fmt::format("{}, oneTBB {}, HDF5 {}", decoder_versions(),
                                                           TBB_runtime_version(), H5_VERS_STR)},
                                 {"instructions", hwy::TargetName(hwy::SupportedAndGeneratedTargets().front())}}};
  for (const auto& [row, node, reason] : ledger.failures()) {
    results.failures.rows.push_back({row->name(), node, reason});
  }
  return results;
}

void gather_findings(const Plan& plan, Runner& runner, Results& results) {
  std::vector<Finding> findings = runner.take_findings();
  std::erase_if(findings, [](const Finding& finding) { return finding.content.type() != typeid(Assessment); });
  const bool needs_node_names = std::ranges::any_of(
      findings, [&](const Finding& finding) { return finding.output->declared != findings.front().output->declared; });
  for (auto& [output, content] : findings) {
    Experiment& experiment =
        results.experiments.emplace_back(output->coordinates, std::any_cast<Assessment>(std::move(content)));
    if (needs_node_names) {
      experiment.coordinates.set("node", output->name());
    }
  }
  for (const Step& step : plan.steps) {
    if (step.fit != nullptr && step.fit->declared->kind == kinds::ranking) {
      results.rankings.push_back({.label = step.fit->label(), .value = runner.value_of(*step.fit)});
    }
  }
  results.verdict = judge_failures(plan.rows, runner.ledger().failures());
}

}  // namespace morphflow
