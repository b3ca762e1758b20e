#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/data/footprint.hpp"
#include "engine/graph/graph.hpp"

// The instances of a graph's nodes, after sweeps have been expanded and equal work merged.
namespace morphflow {

struct Column;
struct Fit;
struct Key;
struct Work;

using SharedRows = std::shared_ptr<const Rows>;

// One input of an instance: a column with its rows, rows alone, or a fit's value.
struct Wire {
  const PortSpec* port = nullptr;
  SharedRows rows{};
  const Column* column = nullptr;
  const Fit* fit = nullptr;
  // Its place on the axes that the node gathers.
  Coordinates coordinates{};

  // The column or the fit, if it has either.
  [[nodiscard]] const Work* source() const;
};

struct Work {
  // Where equal instances were merged, these three are of the first.
  const GraphNode* declared = nullptr;
  const Variant* variant = nullptr;
  Coordinates coordinates{};

  // Its parameters are set, and its inputs but for their values.
  std::unique_ptr<Node> node{};
  std::vector<Wire> wires{};
  Layout layout{};

  // Its type, version, parameters, libraries and inputs, as CBOR. Names and paths are not in it.
  std::string record{};
  // The digest of that.
  Digest recipe{};
  // What it and the maps above it read of a row.
  Reads reads{};
  // The fits whose values it or the maps above it use.
  std::vector<const Fit*> values{};

  [[nodiscard]] const std::string& name() const { return declared->name; }
  [[nodiscard]] const NodeSpec& spec() const { return *declared->spec; }
  // "model (k=100)"
  [[nodiscard]] std::string label() const;

  // The digest that stands in its cache keys for the values that it uses.
  [[nodiscard]] Digest values_digest(const std::function<Digest(const Fit&)>& digest_of_value) const;

  // Hands `inputs`, one per wire, to the ports of `target`.
  void connect(Node& target, std::vector<Input> inputs) const;
};

// A function from any row to a tensor.
struct Column : Work {
  bool is_cached = false;
  // Its tensors depend on the draw.
  bool is_random = false;
  // The largest batch that it or a map above it wants.
  std::size_t batch_size = 1;
  // Counts the steps above it that go from parents to children, or to a larger batch. Only columns of one generation
  // are fused, so that a parent is not mapped twice at once and a large batch does not hold large inputs.
  int generation = 0;
  // The rows behind a model that it brings from elsewhere, as each instance that was merged into it names them.
  std::vector<SharedRows> trained_on{};

  // Where the cache has a row's tensor, if the values that the column uses have that digest.
  [[nodiscard]] Key key_of(const Row& row, const Digest& of_values) const;
};

// A value with all that the users of its fit need to know.
struct FittedValue {
  std::shared_ptr<const Value> value{};
  Layout layout{};
  Footprint footprint{};
};

struct Fit : Work {
  // The digest of its rows' sorted addresses.
  Digest rows{};
  // The rows of every instance that was merged into it, since equal content may go under other people's names.
  std::vector<SharedRows> seen{};
  // Set in a slice, where nothing is fitted.
  const FittedValue* given = nullptr;

  [[nodiscard]] static Digest key(const Digest& its_recipe, const Digest& its_rows) {
    return digest_of(its_recipe, its_rows);
  }
  [[nodiscard]] Digest key() const { return key(recipe, rows); }
};

struct Output : Work {};

// These fits, and every fit that went into them.
std::vector<const Fit*> with_upstream(std::vector<const Fit*> fits);

// What one fit, or a model from elsewhere, has learned from: rows, or in a slice their footprint.
struct Training {
  const Work* work = nullptr;
  const Rows* rows = nullptr;
  const Footprint* footprint = nullptr;
};

// Every training that went into the wire's column or value.
std::vector<Training> trainings_behind(const Wire& wire);

// What a map says of its layout, with the marks of its inputs.
Layout layout_of(const BatchMapNode& node, const std::vector<Input>& inputs);

}  // namespace morphflow
