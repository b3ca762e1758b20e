#include "detector/saving.hpp"

#include "detector/file.hpp"
#include "engine/graph/diagnostic.hpp"
#include "nodes/corpus/assets.hpp"

namespace morphflow {
namespace {

// A face can be rebuilt from its features.
bool keeps_training_rows(const Fit& fit) {
  const std::string& type = fit.spec().type;
  return type == "knn" || (type == "svm" && fit.variant->settings.at("kernel") != Setting("linear"));
}

void expect_savable(const Column& column) {
  slice_at(column, [](const Fit& fit) {
    if (keeps_training_rows(fit)) {
      throw InputError("'{}' keeps the features of training photos, which a saved detector must not hold", fit.name());
    }
    return nullptr;
  });
}

void add_fetched_models(const Column& column, std::set<std::string>& names) {
  Dependencies dependencies;
  column.node->depend(dependencies);
  for (const std::string& fact : std::views::keys(dependencies.facts)) {
    if (std::ranges::contains(asset_catalogue(), fact, &Asset::name)) {
      names.insert(fact);
    }
  }
  for (const Wire& wire : column.wires) {
    if (wire.column != nullptr && column.spec().role != NodeSpec::Role::source) {
      add_fetched_models(*wire.column, names);
    }
  }
}

}  // namespace

void check_saving(const Plan& plan) {
  for (const Output& output : plan.outputs) {
    try {
      if (const auto* saver = dynamic_cast<const Saver*>(output.node.get())) {
        expect_savable(*output.wires.at(saver->request().slot).column);
      }
    } catch (const InputError& error) {
      throw GraphError(output.declared->location, error.what());
    }
  }
}

void save_detector(const Output& output, const SaveRequest& request, const ValueSource& value_of,
                   nlohmann::json provenance) {
  const Wire& wire = output.wires.at(request.slot);
  for (const Coordinates& coordinates : {output.coordinates, wire.coordinates}) {
    std::ranges::for_each(coordinates, [&](const auto& item) { provenance["sweep"][item.first] = item.second; });
  }
  DetectorFile file{.slice = slice_at(*wire.column, value_of),
                    .least_eye_distance = request.least_eye_distance,
                    .provenance = std::move(provenance)};
  std::set<std::string> models;
  add_fetched_models(*wire.column, models);
  std::ranges::for_each(models, [&](const std::string& name) { file.models.append_range(read_model(name)); });
  file.write(request.path);
}

}  // namespace morphflow
