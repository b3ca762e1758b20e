#include "engine/plan/instantiate.hpp"

#include <algorithm>

#include "engine/cache/records.hpp"
#include "engine/plan/recipe.hpp"

namespace morphflow {
namespace {

using Role = NodeSpec::Role;

std::vector<Input> inputs_of(const Work& work) {
  std::vector<Input> inputs(work.wires.size());
  for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
    if (const Work* source = work.wires[slot].source()) {
      inputs[slot].layout = source->layout;
    }
  }
  return inputs;
}

// Most instances of a sweep differ only in what will flow through them, and so need no check of their own. Row lists
// and layouts live as long as the plan, so they can be told apart by address.
Digest what_check_sees(const Work& work) {
  constexpr std::size_t few_entries = 8;
  const auto address = [](const void* object) { return reinterpret_cast<std::uintptr_t>(object); };
  Hasher seen;
  seen.add(address(work.variant));
  for (const Wire& wire : work.wires) {
    seen.add(address(wire.port)).add(address(wire.rows.get())).add(wire.coordinates.text());
    if (const Work* source = wire.source()) {
      const Layout& layout = source->layout;
      const bool has_few = layout.entries && layout.entries->size() <= few_entries;
      seen.add(has_few ? layout.names_digest() : Digest{.low = address(layout.entries.get())});
      seen.add(std::to_underlying(layout.element)).add(bytes_of(std::span(layout.shape)));
      std::ranges::for_each(layout.marks, [&](const std::string& mark) { seen.add(mark); });
    }
  }
  return seen.digest();
}

}  // namespace

std::vector<std::pair<std::string, Instance>> Instantiator::instantiate(const Request& request) {
  try {
    Instance instance{.coordinates = request.coordinates};
    switch (request.node->spec->role) {
      case Role::map:
      case Role::fit_and_map: {
        Work work = request.node->spec->role == Role::map ? wire_up(request) : wire_to_own_fit(request);
        instance.rows = rows_of_map(work);
        instance.column = &add_column(std::move(work));
        break;
      }
      case Role::fit:
        instance.fit = &add_fit(wire_up(request));
        break;
      case Role::fitted:
        instance.fit = &add_fitted(request);
        break;
      case Role::output:
        add_output(wire_up(request));
        break;
      default:
        return add_rows(request);
    }
    return {{"", std::move(instance)}};
  } catch (const InputError& error) {
    throw GraphError(request.node->location_of(error.key(), *request.variant), error.what());
  }
}

void Instantiator::connect_and_check(const Work& work) {
  work.connect(*work.node, inputs_of(work));
  const Digest seen = what_check_sees(work);
  if (checked_.contains(seen)) {
    return;
  }
  work.node->check();
  checked_.insert(seen);
  if (std::string remark = work.node->remark(); !remark.empty()) {
    planning_.note(std::move(remark));
  }
}

Work Instantiator::wire_to_own_fit(const Request& request) {
  Work work = wire_up(request, false);
  const PortSpec* own = work.spec().port(fitted_port);
  if (!std::ranges::contains(work.wires, own, &Wire::port)) {
    work.wires.push_back({.port = own, .fit = &add_fit(wire_up(request))});
  }
  return work;
}

Work Instantiator::wire_up(const Request& request, bool narrows) {
  const GraphNode& node = *request.node;
  Work work{
      .declared = &node, .variant = request.variant, .coordinates = request.coordinates, .node = node.spec->create()};
  for (const ParamSpec& param : node.spec->params) {
    param.assign(*work.node, request.variant->settings.at(param.name));
  }
  for (const Request::Part& part : request.parts) {
    add_wires(request, part, narrows, work);
  }
  return work;
}

void Instantiator::add_wires(const Request& request, const Request::Part& part, bool narrows, Work& work) {
  const GraphNode& node = *request.node;
  const auto narrower = std::ranges::find(node.inputs, rows_port, &Reference::port) - node.inputs.begin();
  const SharedRows wanted = narrows && narrower < std::ssize(node.inputs) ? part.inputs[narrower]->rows : nullptr;
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const PortSpec& port = *node.spec->port(node.inputs[i].port);
    const Instance& input = *part.inputs[i];
    if (port.name == rows_port) {
      continue;
    }
    if (port.takes_many || &part == &request.parts.front()) {
      work.wires.push_back({.port = &port,
                            .rows = port.reads_parents && wanted
                                        ? wanted
                                        : intersect(input.rows, port.has_other_rows ? nullptr : wanted),
                            .column = port.takes_rows() ? nullptr : input.column,
                            .fit = input.fit,
                            .coordinates = port.takes_many ? part.coordinates : Coordinates()});
    } else if (&input != request.parts.front().inputs[i]) {
      throw InputError("'{}' takes one input, but it differs along the axes of `over`", port.name).at(port.name);
    }
  }
}

SharedRows Instantiator::intersect(const SharedRows& rows, const SharedRows& others) {
  if (!rows || !others || rows == others) {
    return rows;
  }
  SharedRows both = lists_.intersect(rows, others);
  if (both->empty() && !rows->empty() && !others->empty()) {
    throw InputError("its inputs have no row in common; do they come from the same source?").at(std::string(rows_port));
  }
  return both;
}

void Instantiator::keep_used_rows(Work& work) {
  for (Wire& wire : work.wires) {
    if (!wire.rows) {
      continue;
    }
    SharedRows& used = used_[{work.variant, wire.rows}];
    if (!used) {
      const auto is_used = [&](const RowPtr& row) { return work.node->uses(*row); };
      used = std::ranges::all_of(*wire.rows, is_used)
                 ? wire.rows
                 : lists_.share({std::from_range, *wire.rows | std::views::filter(is_used)});
    }
    if (used->empty()) {
      throw InputError("'{}' has no rows to use", work.label())
          .at(wire.port->has_other_rows ? wire.port->name : std::string(rows_port));
    }
    wire.rows = used;
  }
}

SharedRows Instantiator::rows_of_map(const Work& work) {
  SharedRows rows;
  for (const Wire& wire : work.wires) {
    if (!wire.port->has_other_rows) {
      rows = rows ? intersect(rows, wire.rows) : wire.rows;
    }
  }
  if (!rows) {
    throw std::logic_error(fmt::format("{} is a map, but takes no column", work.spec().type));
  }
  return rows;
}

std::vector<std::pair<std::string, Instance>> Instantiator::add_rows(const Request& request) {
  Work work = wire_up(request);
  connect_and_check(work);
  std::vector<RowSet> sets = dynamic_cast<RowsNode&>(*work.node).make_rows(planning_);
  const GraphNode& node = *work.declared;
  Instance common{.coordinates = work.coordinates};
  if (node.spec->role == Role::source) {
    common.column = &add_column(std::move(work));
  } else if (node.kind.flow == Flow::column) {
    common.column = request.parts.front().inputs.front()->column;
  }
  std::vector<std::pair<std::string, Instance>> instances;
  for (RowSet& set : sets) {
    for (const RowPtr& row : set.rows) {
      if (!row->failure.empty()) {
        plan_.failed_by.try_emplace(row.get(), node.name);
      }
    }
    Instance instance = common;
    instance.rows = lists_.share(std::move(set.rows));
    for (const auto& [axis, value] : set.coordinates) {
      if (instance.coordinates.contains(axis)) {
        throw InputError("its input already has an axis '{}'", axis);
      }
      instance.coordinates.set(axis, value);
    }
    instances.emplace_back(set.output, std::move(instance));
  }
  return instances;
}

const Column& Instantiator::add_column(Work work) {
  connect_and_check(work);
  // What a node holds out is for its fit, if it has one.
  if (!work.spec().fitted_kind()) {
    leak_check_.watch(work);
  }
  write_recipe(work);
  Column*& column = columns_[work.recipe];
  const bool is_cached = work.declared->is_cached;
  const SharedRows training = training_of(work);
  if (column == nullptr) {
    const auto& node = dynamic_cast<const BatchMapNode&>(*work.node);
    work.layout = layout_of(node, inputs_of(work));
    column = &plan_.columns.emplace_back(Column{std::move(work)});
    column->is_random = node.augments();
    column->batch_size = node.batch_size();
    for (const Wire& wire : column->wires) {
      if (wire.column != nullptr) {
        const bool steps = wire.port->reads_parents || node.batch_size() > wire.column->batch_size;
        column->generation = std::max(column->generation, wire.column->generation + (steps ? 1 : 0));
        column->batch_size = std::max(column->batch_size, wire.column->batch_size);
        column->is_random |= wire.column->is_random;
      }
    }
  }
  column->is_cached |= is_cached;
  if (!training->empty() && !std::ranges::contains(column->trained_on, training)) {
    column->trained_on.push_back(training);
  }
  return *column;
}

SharedRows Instantiator::training_of(const Work& work) {
  SharedRows& rows = trained_on_[work.variant];
  if (!rows) {
    rows = lists_.share(dynamic_cast<const BatchMapNode&>(*work.node).trained_on(planning_));
  }
  return rows;
}

const Fit& Instantiator::add_fit(Work work) {
  keep_used_rows(work);
  leak_check_.watch(work);
  connect_and_check(work);
  write_recipe(work);
  Hasher rows;
  std::vector<SharedRows> seen;
  for (Wire& wire : work.wires) {
    if (wire.rows) {
      seen.push_back(wire.rows);
      const auto& [sorted, addresses] = lists_.by_address(wire.rows, work.reads);
      wire.rows = sorted;
      rows.add(addresses);
    }
  }
  Fit*& fit = fits_[digest_of(work.recipe, rows.digest())];
  if (fit == nullptr) {
    work.layout = dynamic_cast<const FitNode&>(*work.node).layout();
    fit = &plan_.fits.emplace_back(Fit{std::move(work)});
    fit->rows = rows.digest();
  }
  for (SharedRows& taken : seen) {
    if (!std::ranges::contains(fit->seen, taken)) {
      fit->seen.push_back(std::move(taken));
    }
  }
  return *fit;
}

const Fit& Instantiator::add_fitted(const Request& request) {
  if (options_.fitted == nullptr || !options_.fitted->contains(request.node->name)) {
    throw InputError("no value was given for '{}'", request.node->name);
  }
  const FittedValue& given = options_.fitted->at(request.node->name);
  Fit& fit =
      plan_.fits.emplace_back(Fit{{.declared = request.node, .variant = request.variant, .layout = given.layout}});
  fit.recipe = Digest::of(encode(FitRecord{.value = given.value}));
  fit.given = &given;
  return fit;
}

void Instantiator::add_output(Work work) {
  keep_used_rows(work);
  leak_check_.watch(work);
  connect_and_check(work);
  write_recipe(work);
  plan_.outputs.push_back({std::move(work)});
}

}  // namespace morphflow
