#include "tools/morphflow/outcome.hpp"

#include <algorithm>

#include <hdf5.h>
#include <hwy/highway.h>
#include <tbb/version.h>

#include "detector/saving.hpp"
#include "engine/data/value.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/kinds.hpp"
#include "nodes/report/choices.hpp"
#include "nodes/report/panels.hpp"
#include "tools/morphflow/failures.hpp"

namespace morphflow {
namespace {

// It does not depend on the order of the rows, or on where their files lie.
Digest digest_of_content(const Rows& rows) {
  std::vector<Digest> ids;
  std::ranges::transform(rows, std::back_inserter(ids), [](const RowPtr& row) { return row->id; });
  std::ranges::sort(ids);
  return Digest::of(bytes_of(std::span(ids)));
}

Digest digest_of_recipes(const Plan& plan) {
  std::vector<Digest> recipes;
  std::ranges::transform(plan.outputs, std::back_inserter(recipes), &Output::recipe);
  std::ranges::sort(recipes);
  return Digest::of(bytes_of(std::span(recipes)));
}

std::vector<NodeCost> costs_of(const Plan& plan, const Ledger& ledger) {
  const auto tallies = ledger.tallies();
  std::vector<NodeCost> costs;
  for (const GraphNode& node : plan.graph->nodes) {
    const NodeTally& tally = tallies.at(node.name);
    NodeCost cost{.name = node.name,
                  .type = node.spec->type,
                  .computed = tally.computed,
                  .cached = tally.cached,
                  .seconds = tally.seconds};
    for (const Reference& input : node.inputs) {
      cost.inputs.push_back(std::ranges::find(costs, input.node, &NodeCost::name) - costs.begin());
    }
    costs.push_back(std::move(cost));
  }
  return costs;
}

nlohmann::json provenance_of(const Results& results) {
  nlohmann::json provenance{{"graph", results.title}};
  for (const auto& [name, text] : results.provenance) {
    provenance[name] = text;
  }
  return provenance;
}

Experiment experiment_of(const Output& output, Assessment assessment, const Runner& runner) {
  Experiment experiment{.coordinates = output.coordinates, .assessment = std::move(assessment)};
  for (const Fit* fit : output.values) {
    if (fit->spec().fitted_kind() != kinds::choice) {
      continue;
    }
    const auto choice = runner.value_of(*fit);
    Coordinates& chosen = experiment.choices.emplace_back();
    for (const auto& item : choice->details.at("coordinates")) {
      chosen.set(item.at(0).get<std::string>(), item.at(1));
    }
    experiment.chosen_at = fit->coordinates;
  }
  // A choice among a list of nodes has no coordinates to show.
  std::erase(experiment.choices, Coordinates());
  return experiment;
}

}  // namespace

Results gather_failures(const Plan& plan, const Ledger& ledger, const std::string& command) {
  Results results{.title = plan.graph->path.stem(),
                  .notes = plan.notes,
                  .failures = failure_table(ledger),
                  .from_drawn_faces = std::ranges::any_of(plan.rows, [](const RowPtr& row) { return is_drawn(*row); }),
                  .provenance = {{"command", command},
                                 {"content", digest_of_content(plan.rows).hex()},
                                 {"recipes", digest_of_recipes(plan).hex()},
                                 {"morphflow", MORPHFLOW_VERSION},
                                 {"libraries", fmt::format("{}, oneTBB {}, HDF5 {}", decoder_versions(),
                                                           TBB_runtime_version(), H5_VERS_STR)},
                                 {"instructions", hwy::TargetName(hwy::SupportedAndGeneratedTargets().front())}}};
  return results;
}

void gather_findings(const Plan& plan, Runner& runner, Results& results) {
  std::vector<const GraphNode*> judges;
  for (auto& [output, content] : runner.take_findings()) {
    if (auto* assessment = std::any_cast<Assessment>(&content)) {
      results.experiments.push_back(experiment_of(*output, std::move(*assessment), runner));
      judges.push_back(output->declared);
    } else if (const auto* audit = std::any_cast<Audit>(&content)) {
      results.audit.append_range(*audit);
    } else if (auto* figure = std::any_cast<Figure>(&content)) {
      const std::string place = short_text(output->coordinates);
      figure->title += figure->title.empty() || place.empty() ? place : ", " + place;
      results.figures.push_back(std::move(*figure));
    } else if (const auto* request = std::any_cast<SaveRequest>(&content)) {
      save_detector(*output, *request, std::bind_front(&Runner::value_of, &runner), provenance_of(results));
    }
  }
  if (std::set(judges.begin(), judges.end()).size() > 1) {
    for (std::size_t i = 0; i < judges.size(); ++i) {
      results.experiments[i].coordinates.set("node", judges[i]->name);
    }
  }
  link_choices(results.experiments);
  for (const Step& step : plan.steps) {
    if (step.fit == nullptr) {
      continue;
    }
    const auto kind = step.fit->spec().fitted_kind();
    if (kind == kinds::ranking) {
      results.rankings.push_back({.label = step.fit->label(), .value = runner.value_of(*step.fit)});
    } else if (kind == kinds::network) {
      const auto without_weights = std::make_shared<const Value>(Value{.details = runner.value_of(*step.fit)->details});
      results.networks.push_back({.label = step.fit->label(), .value = without_weights});
    }
  }
  results.nodes = costs_of(plan, runner.ledger());
  if (const std::string loss = judge_failures(plan, runner.ledger()); !loss.empty()) {
    results.verdict = loss + "; failures.csv says why";
  }
}

}  // namespace morphflow
