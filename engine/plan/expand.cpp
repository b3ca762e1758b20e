#include "engine/plan/expand.hpp"

#include <algorithm>
#include <ranges>

#include <tbb/parallel_for_each.h>

#include "engine/cache/file_digests.hpp"
#include "engine/plan/instantiate.hpp"
#include "engine/plan/sweep.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

template <class Items>
std::vector<Coordinates> coordinates_of(const Items& items) {
  std::vector<Coordinates> coordinates;
  std::ranges::transform(items, std::back_inserter(coordinates), [](const auto& item) { return item.coordinates; });
  return coordinates;
}

class Expander final : public Planning {
 public:
  Expander(Plan& plan, Cache& cache, const PlanOptions& options, RowLists& lists)
      : plan_(plan),
        graph_(*plan.graph),
        cache_(cache),
        options_(options),
        instantiator_(plan, *this, options, leak_check_, lists) {}

  void expand() {
    const std::set<std::string> needed = needed_nodes();
    for (const GraphNode& node : graph_.nodes) {
      const auto is_broken = [&](const Reference& input) { return broken_.contains(input.node); };
      if (needed.contains(node.name) &&
          (std::ranges::any_of(node.inputs, is_broken) || !mistakes_.attempt([&] { expand(node); }))) {
        broken_.insert(node.name);
      }
    }
    if (mistakes_.empty()) {
      check_narrowing();
    }
    leak_check_.check(mistakes_);
    mistakes_.throw_if_any();
  }

  void identify_files(std::span<Row> rows) override {
    tbb::parallel_for_each(rows, [&](Row& row) {
      for (RowFile& file : row.files) {
        identify(file, cache_, options_.will_run);
      }
    });
  }

  [[nodiscard]] std::optional<std::size_t> row_limit() const override { return options_.row_limit; }

  void note(std::string text) override {
    if (!std::ranges::contains(plan_.notes, text)) {
      plan_.notes.push_back(std::move(text));
    }
  }

 private:
  static Coordinates branch_of(const GraphNode& cases, const Reference& input) {
    return {{std::get<std::string>(cases.variants.front().settings.at("axis")), input.label}};
  }

  // The targets and all that they use. A branch that the command line leaves out is not even planned, so it may lack
  // its files.
  [[nodiscard]] std::set<std::string> needed_nodes() const {
    std::set<std::string> needed;
    for (const GraphNode& node : std::views::reverse(graph_.nodes)) {
      if (!node.is_target && !needed.contains(node.name)) {
        continue;
      }
      needed.insert(node.name);
      for (const Reference& input : node.inputs) {
        if (node.spec->role != Role::cases || graph_.keeps(branch_of(node, input))) {
          needed.insert(input.node);
        }
      }
    }
    return needed;
  }

  bool keep(const Coordinates& coordinates) {
    for (const auto& [axis, value] : coordinates) {
      if (graph_.narrowing.contains(axis) && !std::ranges::contains(offered_[axis], value)) {
        offered_[axis].push_back(value);
      }
    }
    return graph_.keeps(coordinates);
  }

  void check_narrowing() {
    for (const auto& [axis, values] : graph_.narrowing) {
      for (const Yaml& value : values) {
        if (!std::ranges::contains(offered_[axis], value.text) && (graph_.is_whole || !offered_[axis].empty())) {
          mistakes_.add({value.location, fmt::format("the sweep '{}' has no value '{}' here", axis, value.text),
                         suggest(value.text, offered_[axis])});
        }
      }
    }
  }

  const std::vector<Instance>& instances_of(const Reference& input) { return plan_.instances[input.text()]; }

  void add(const GraphNode& node, const std::string& output, Instance instance) {
    if (node.is_target) {
      plan_.targets.push_back(instance);
    }
    plan_.instances[Reference{.node = node.name, .output = output}.text()].push_back(std::move(instance));
  }

  void expand(const GraphNode& node) {
    if (node.spec->role == Role::cases) {
      expand_cases(node);
      return;
    }
    for (const Request& request : requests_of(node)) {
      for (auto& [output, instance] : instantiator_.instantiate(request)) {
        if (keep(instance.coordinates)) {
          add(node, output, std::move(instance));
        }
      }
    }
  }

  void expand_cases(const GraphNode& node) {
    for (const Reference& input : node.inputs) {
      const Coordinates branch = branch_of(node, input);
      if (!keep(branch)) {
        continue;
      }
      const std::vector<Instance>& instances = instances_of(input);
      for (const Combination& combination : join({{.coordinates = branch}}, coordinates_of(instances))) {
        Instance instance = instances[combination.picks.front()];
        instance.coordinates = combination.coordinates;
        add(node, "", std::move(instance));
      }
    }
  }

  // Each input in turn, and last the node's own variant.
  std::vector<Combination> combinations_of(const GraphNode& node) {
    try {
      std::vector<Combination> combinations{{}};
      bool lacks_input = false;
      for (const Reference& input : node.inputs) {
        lacks_input |= instances_of(input).empty();
        combinations = join(combinations, coordinates_of(instances_of(input)));
      }
      combinations = join(combinations, coordinates_of(node.variants));
      if (combinations.empty() && !lacks_input && graph_.narrowing.empty()) {
        throw InputError("the inputs of '{}' share an axis, but none of its values", node.name);
      }
      std::erase_if(combinations, [&](const Combination& combination) { return !keep(combination.coordinates); });
      return combinations;
    } catch (const InputError& error) {
      throw GraphError(node.location, error.what(), "look at the axes of its inputs");
    }
  }

  // Combinations that differ only on the axes of `over` become one request.
  std::vector<Request> requests_of(const GraphNode& node) {
    std::vector<Request> requests;
    std::map<Coordinates, std::size_t> request_at;
    for (const Combination& combination : combinations_of(node)) {
      Coordinates kept = combination.coordinates;
      Request::Part part;
      for (const Yaml& axis : node.over) {
        if (kept.contains(axis.text)) {
          part.coordinates.set(axis.text, kept[axis.text]);
          kept.erase(axis.text);
        }
      }
      for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        part.inputs.push_back(&instances_of(node.inputs[i])[combination.picks[i]]);
      }
      const Variant* variant = &node.variants[combination.picks.back()];
      const auto [found, is_new] = request_at.try_emplace(sorted(kept), requests.size());
      if (is_new) {
        requests.push_back({.node = &node, .variant = variant, .coordinates = std::move(kept)});
      } else if (requests[found->second].variant != variant) {
        throw GraphError(node.location, fmt::format("'{}' cannot gather an axis of its own `each`", node.name));
      }
      requests[found->second].parts.push_back(std::move(part));
    }
    return requests;
  }

  Plan& plan_;
  const Graph& graph_;
  Cache& cache_;
  const PlanOptions& options_;
  LeakCheck leak_check_;
  Instantiator instantiator_;
  Mistakes mistakes_;
  std::set<std::string> broken_;
  // The values that the narrowed axes would have had.
  std::map<std::string, Texts> offered_;
};

}  // namespace

void expand(Plan& plan, Cache& cache, const PlanOptions& options, RowLists& lists) {
  Expander(plan, cache, options, lists).expand();
}

}  // namespace morphflow
