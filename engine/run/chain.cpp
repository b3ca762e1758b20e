#include "engine/run/chain.hpp"

#include <algorithm>

namespace morphflow {
namespace {

Cell failed(const Link& link, std::string reason, bool may_pass) {
  reason.erase(reason.find_last_not_of('\n') + 1);
  return {.failure = std::make_shared<const Failure>(
              Failure{.column = link.column->recipe, .reason = std::move(reason), .may_pass = may_pass})};
}

}  // namespace

const Link& Chain::link(const Column& column) {
  const auto [found, is_new] = links_.try_emplace(&column);
  Link& link = found->second;
  if (is_new) {
    const std::vector<Input> inputs = inputs_of(column);
    link.column = &column;
    link.node = column.spec().copy(*column.node);
    column.connect(*link.node, inputs);
    link.map = &dynamic_cast<BatchMapNode&>(*link.node);
    link.layout = column.values.empty() ? column.layout : layout_of(*link.map, inputs);
    link.values = state_.values_digest(column);
    for (const Wire& wire : column.wires) {
      link.inputs.push_back(wire.column == nullptr ? nullptr : &links_.at(wire.column));
    }
  }
  return link;
}

std::unique_ptr<Node> Chain::bind(const Work& work) {
  std::unique_ptr<Node> node = work.spec().copy(*work.node);
  work.connect(*node, inputs_of(work));
  return node;
}

std::vector<Input> Chain::inputs_of(const Work& work) {
  std::vector<Input> inputs;
  for (const Wire& wire : work.wires) {
    Input& input = inputs.emplace_back();
    if (wire.column != nullptr) {
      input.layout = link(*wire.column).layout;
    } else if (wire.fit != nullptr) {
      input.layout = wire.fit->layout;
      input.value = state_.value_of(*wire.fit);
    }
  }
  return inputs;
}

std::vector<Cell> Evaluation::get(const Link& link, std::span<const RowPtr> rows) {
  Rows missing;
  for (const RowPtr& row : rows) {
    const auto [cell, is_new] = cells_.try_emplace({&link, row.get()});
    if (!is_new) {
      continue;
    }
    if (!row->failure.empty()) {
      cell->second.failure = std::make_shared<const Failure>(Failure{.reason = row->failure});
    } else if (auto stored = uses_cache(link) ? state_.load(link.column->key_of(*row, link.values)) : std::nullopt) {
      cell->second = std::move(*stored);
    } else {
      missing.push_back(row);
    }
  }
  if (!missing.empty()) {
    compute(link, missing);
  }
  std::vector<Cell> cells;
  cells.reserve(rows.size());
  std::ranges::transform(rows, std::back_inserter(cells),
                         [&](const RowPtr& row) { return cells_.at({&link, row.get()}); });
  return cells;
}

bool Evaluation::uses_cache(const Link& link) const {
  return link.column->is_cached && (draw_ == 0 || !link.column->is_random);
}

void Evaluation::compute(const Link& link, const Rows& rows) {
  for (std::size_t slot = 0; slot < link.inputs.size(); ++slot) {
    if (link.inputs[slot] != nullptr) {
      get(*link.inputs[slot], link.column->wires[slot].port->reads_parents ? parents_of(rows) : rows);
    }
  }
  std::vector<Sample> samples;
  for (const RowPtr& row : rows) {
    // A node that does not augment is not told the draw, so that it cannot come to depend on it.
    const bool augments = link.map->augments();
    Sample sample{
        .row = row.get(), .draw = augments ? draw_ : 0, .check_interrupt = [this] { state_.check_interrupt(); }};
    std::shared_ptr<const Failure> failure;
    for (std::size_t slot = 0; slot < link.inputs.size() && !failure; ++slot) {
      failure = gather(link, slot, sample);
    }
    if (failure) {
      finish(link, *row, {.failure = std::move(failure)});
    } else if (augments && draw_ == 0) {
      finish(link, *row, {.tensor = sample.tensors.front().front()});
    } else {
      samples.push_back(std::move(sample));
    }
  }
  if (!samples.empty()) {
    std::call_once(link.prepared, [&] { link.map->prepare(); });
  }
  const std::size_t batch = link.map->batch_size();
  for (std::size_t first = 0; first < samples.size(); first += batch) {
    map(link, std::span(samples).subspan(first, std::min(batch, samples.size() - first)));
  }
}

// Adds one input's tensors to the sample, or returns why it has none.
std::shared_ptr<const Failure> Evaluation::gather(const Link& link, std::size_t slot, Sample& sample) const {
  std::vector<Tensor>& tensors = sample.tensors.emplace_back();
  const Link* input = link.inputs[slot];
  if (input == nullptr) {
    return nullptr;
  }
  if (!link.column->wires[slot].port->reads_parents) {
    const Cell& cell = cells_.at({input, sample.row});
    tensors.push_back(cell.tensor);
    return cell.failure;
  }
  for (const RowPtr& parent : sample.row->parents) {
    const Cell& cell = cells_.at({input, parent.get()});
    if (cell.failure) {
      Failure failure = *cell.failure;
      failure.reason = fmt::format("parent {}: {}", tensors.size() + 1, failure.reason);
      return std::make_shared<const Failure>(std::move(failure));
    }
    tensors.push_back(cell.tensor);
  }
  return nullptr;
}

void Evaluation::map(const Link& link, std::span<const Sample> samples) {
  const auto start = Ledger::Clock::now();
  std::vector<Tensor> tensors;
  Cell failure;
  try {
    tensors = link.map->map_batch(samples);
  } catch (const Interrupted&) {
    throw;
  } catch (const BrokenNode& error) {
    throw RunError("{}: {}", link.column->label(), error.what());
  } catch (const BadRow& error) {
    failure = failed(link, error.what(), false);
  } catch (const std::exception& error) {
    failure = failed(link, error.what(), true);
  }
  const bool must_retry = failure.failure && samples.size() > 1;
  state_.ledger().count_computed(*link.column, must_retry ? 0 : samples.size(), start);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (must_retry) {
      map(link, samples.subspan(i, 1));
    } else if (failure.failure) {
      finish(link, *samples[i].row, failure);
    } else if (link.layout.admits(tensors.at(i))) {
      finish(link, *samples[i].row, {.tensor = std::move(tensors[i])});
    } else {
      throw std::logic_error(fmt::format("'{}' gave a tensor that is not of its layout", link.column->name()));
    }
  }
}

void Evaluation::finish(const Link& link, const Row& row, Cell cell) {
  if (uses_cache(link)) {
    state_.store(link.column->key_of(row, link.values), cell);
  }
  cells_.at({&link, &row}) = std::move(cell);
}

}  // namespace morphflow
