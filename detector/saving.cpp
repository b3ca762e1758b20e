#include "detector/saving.hpp"

#include "detector/file.hpp"
#include "engine/graph/diagnostic.hpp"
#include "nodes/assets/assets.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

void expect_photos_behind(const Column& column) {
  if (column.spec().role != NodeSpec::Role::source) {
    for (const Wire& wire : column.wires | std::views::filter(&Wire::column)) {
      expect_photos_behind(*wire.column);
    }
  } else if (column.declared->kind != kinds::image) {
    throw InputError("a saved detector starts from photos, and '{}' gives {}", column.name(),
                     column.declared->kind.name);
  }
}

void expect_savable(const Column& column) {
  expect_photos_behind(column);
  slice_at(column, [](const Fit& fit) {
    // A face can be rebuilt from its features.
    if (dynamic_cast<const FitNode&>(*fit.node).keeps_rows()) {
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
