#include "engine/plan/forecast.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "engine/cache/bookkeeping.hpp"
#include "engine/data/counted.hpp"

namespace morphflow {
namespace {

using nlohmann::json;

struct Note {
  // Of a fit.
  std::uint64_t row_count = 0;
  Digest rows{};
  std::string record{};

  static constexpr std::size_t head_size = 3 * sizeof(std::uint64_t);

  [[nodiscard]] std::string encode() const {
    const std::array head{row_count, rows.high, rows.low};
    return std::string(bytes_of(std::span<const std::uint64_t>(head))) + record;
  }

  static Note decode(std::string_view bytes) {
    std::array<std::uint64_t, 3> head{};
    bytes.copy(reinterpret_cast<char*>(head.data()), head_size);
    return {.row_count = head[0], .rows = {head[1], head[2]}, .record = std::string(bytes.substr(head_size))};
  }
};

Note note_of(const Column& column) { return {.record = column.record}; }

Note note_of(const Fit& fit) {
  const auto first = std::ranges::find_if(fit.wires, [](const Wire& wire) { return wire.rows != nullptr; });
  return {.row_count = first == fit.wires.end() ? 0 : first->rows->size(), .rows = fit.rows, .record = fit.record};
}

// This graph's own note, and then that of whichever graph last ran such a node, as the original of an edited copy did.
template <class Kind>
std::array<Key, 2> keys_of(const Plan& plan, const Kind& work) {
  const Digest node = digest_of(work.label(), work.spec().type, std::same_as<Kind, Fit>);
  return {{{.recipe = recipe_notes(), .rows = digest_of(node, plan.graph->path.filename().native())},
           {.recipe = recipe_notes(), .rows = node}}};
}

std::string shown(const json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump(-1, ' ', false, json::error_handler_t::replace);
}

void add_once(Texts& texts, const std::string& text) {
  if (!std::ranges::contains(texts, text)) {
    texts.push_back(text);
  }
}

std::string upstream(const Wire& wire, const Work& work) {
  if (wire.fit != nullptr && wire.fit->declared == work.declared) {
    return "its fit runs";
  }
  return "upstream: " + wire.source()->name();
}

Texts changed_inputs(const Work& work, json& before, json& now) {
  Texts changes;
  std::map<std::string, std::size_t> places;
  for (const Wire& wire : work.wires) {
    const std::string& port = wire.port->name;
    const std::size_t place = places[port]++;
    if (before[port][place] != now[port][place] && wire.source() != nullptr) {
      add_once(changes, upstream(wire, work));
    }
  }
  return changes.empty() ? Texts{"other inputs"} : changes;
}

// The nearest causes: its own settings before those of its inputs.
Texts differences(const Work& work, const std::string& noted) {
  json before = json::from_cbor(noted);
  json now = json::from_cbor(work.record);
  Texts changes;
  for (const auto& [name, value] : now["params"].items()) {
    if (const json& old = before["params"][name]; old != value) {
      changes.push_back(fmt::format("{}: {} -> {}", name, shown(old), shown(value)));
    }
  }
  const bool has_other_params = !changes.empty();
  for (const auto& [name, value] : now["facts"].items()) {
    if (!has_other_params && before["facts"][name] != value) {
      changes.push_back(name + " changed");
    }
  }
  if (before["version"] != now["version"] || before["engine"] != now["engine"]) {
    changes.emplace_back("another version of the program");
  }
  return changes.empty() ? changed_inputs(work, before["inputs"], now["inputs"]) : changes;
}

class Forecaster {
 public:
  Forecaster(const Plan& plan, Cache& cache, std::string_view noun) : plan_(plan), cache_(cache), noun_(noun) {}

  std::vector<Forecast> forecast() {
    for (const Step& step : plan_.steps) {
      if (step.fit != nullptr && !step.is_cached) {
        to_fit_.insert(step.fit);
      }
    }
    std::ranges::for_each(plan_.steps, [&](const Step& step) { add(step); });
    std::ranges::for_each(plan_.columns, [&](const Column& column) { add(column); });
    std::vector<Forecast> forecasts;
    for (const GraphNode& node : plan_.graph->nodes) {
      Forecast& forecast = forecasts_[&node];
      forecast.node = &node;
      count_instances(forecast);
      if (forecast.instances > 0) {
        forecasts.push_back(std::move(forecast));
      }
    }
    return forecasts;
  }

 private:
  void add(const Step& step) {
    if (step.output != nullptr) {
      ++forecasts_[step.output->declared].to_run;
    } else if (step.fit != nullptr && step.is_cached) {
      ++forecasts_[step.fit->declared].cached;
    } else if (step.fit != nullptr) {
      add_work(*step.fit, 1, reasons_for(*step.fit));
    }
  }

  void add(const Column& column) {
    if (const auto demand = plan_.demands.find(&column); demand != plan_.demands.end()) {
      forecasts_[column.declared].cached += demand->second.cached;
      if (const std::size_t missing = demand->second.missing->size(); missing > 0) {
        add_work(column, missing, reasons_for(column, demand->second));
      }
    }
  }

  void add_work(const Work& work, std::size_t count, const Texts& reasons) {
    Forecast& forecast = forecasts_[work.declared];
    forecast.to_run += count;
    forecast.bytes = std::max(forecast.bytes, work.node->needs().bytes);
    std::ranges::for_each(reasons, [&](const std::string& reason) { add_once(forecast.reasons, reason); });
  }

  void count_instances(Forecast& forecast) const {
    const GraphNode& node = *forecast.node;
    const Reference first{.node = node.name, .output = node.spec->outputs.empty() ? "" : node.spec->outputs.front()};
    const auto instances = plan_.instances.find(first.text());
    if (instances == plan_.instances.end()) {
      return;
    }
    forecast.instances = instances->second.size();
    for (const Instance& instance : instances->second) {
      const Work* work = Wire{.column = instance.column, .fit = instance.fit}.source();
      if (work != nullptr && work->declared != &node && work->declared->spec == node.spec) {
        add_once(forecast.same_as, work->name());
      }
    }
  }

  template <class Kind>
  std::optional<Note> last_note(const Kind& work) {
    for (const Key& key : keys_of(plan_, work)) {
      if (const auto bytes = cache_.get(key)) {
        return Note::decode(*bytes);
      }
    }
    return std::nullopt;
  }

  // With an unchanged recipe, work still runs if a value that it uses is made anew.
  [[nodiscard]] Texts waiting_for_fits(const Work& work, const std::string& otherwise) const {
    const auto fit = std::ranges::find_if(work.values, [&](const Fit* value) { return to_fit_.contains(value); });
    return {fit == work.values.end() ? otherwise : upstream({.fit = *fit}, work)};
  }

  Texts reasons_for(const Fit& fit) {
    const std::optional<Note> last = last_note(fit);
    if (!last) {
      return {"not run before"};
    }
    Texts reasons = last->record == fit.record ? Texts() : differences(fit, last->record);
    const std::uint64_t count = note_of(fit).row_count;
    if (last->row_count != count) {
      reasons.push_back(fmt::format("{}s: {} -> {}", noun_, last->row_count, count));
    } else if (reasons.empty() && last->rows != fit.rows) {
      reasons.push_back(fmt::format("other {}s or attributes", noun_));
    }
    return reasons.empty() ? waiting_for_fits(fit, "gone from the cache") : reasons;
  }

  Texts reasons_for(const Column& column, const Demand& demand) {
    const std::size_t missing = demand.missing->size();
    const std::string new_rows = counted(missing, fmt::format("new {}", noun_));
    if (demand.cached > 0) {
      return {new_rows};
    }
    const std::optional<Note> last = last_note(column);
    if (!last) {
      return {"not run before"};
    }
    if (last->record != column.record) {
      return differences(column, last->record);
    }
    return waiting_for_fits(column, column.is_cached ? new_rows : "not stored, and needed downstream");
  }

  const Plan& plan_;
  Cache& cache_;
  std::string_view noun_;
  std::set<const Fit*> to_fit_;
  std::map<const GraphNode*, Forecast> forecasts_;
};

}  // namespace

std::vector<Forecast> forecast(const Plan& plan, Cache& cache, std::string_view noun) {
  return Forecaster(plan, cache, noun).forecast();
}

void note_recipes(const Plan& plan, Cache& cache) {
  const auto note = [&](const auto& work) {
    const std::string bytes = note_of(work).encode();
    for (const Key& key : keys_of(plan, work)) {
      if (cache.find(key) != Digest::of(bytes)) {
        cache.put(key, bytes);
      }
    }
  };
  std::ranges::for_each(plan.columns, note);
  std::ranges::for_each(plan.fits, note);
  cache.flush();
}

}  // namespace morphflow
