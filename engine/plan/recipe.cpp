#include "engine/plan/recipe.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "engine/graph/setting.hpp"

namespace morphflow {
namespace {

// Raised when the bytes of cache entries, or the way that the engine computes them, change.
constexpr int engine_version = 1;

void add_value(Work& work, const Fit* fit) {
  if (!std::ranges::contains(work.values, fit)) {
    work.values.push_back(fit);
  }
}

}  // namespace

void write_recipe(Work& work) {
  const NodeSpec& spec = work.spec();
  Dependencies dependencies = spec.dependencies;
  work.node->depend(dependencies);
  work.reads = dependencies.reads;

  nlohmann::json recipe{{"engine", engine_version},
                        {"type", spec.type},
                        {"version", spec.version},
                        {"facts", dependencies.facts},
                        {"attributes", dependencies.reads.attributes},
                        {"files", dependencies.reads.files}};
  for (const ParamSpec& param : spec.params) {
    if (param.in_key) {
      recipe["params"][param.name] = to_json(work.variant->settings.at(param.name));
    }
  }
  for (const Wire& wire : work.wires) {
    Digest input;
    if (wire.fit != nullptr) {
      input = wire.fit->key();
      add_value(work, wire.fit);
    } else if (wire.column != nullptr) {
      input = wire.column->recipe;
      work.reads.merge(wire.column->reads);
      std::ranges::for_each(wire.column->values, [&](const Fit* fit) { add_value(work, fit); });
    }
    recipe["inputs"][wire.port->name].push_back({input.hex(), wire.coordinates.text()});
  }
  // Text from a command line need not be UTF-8, which CBOR does not mind.
  nlohmann::json::to_cbor(recipe, work.record);
  work.recipe = Digest::of(work.record);
}

}  // namespace morphflow
