#pragma once

#include <any>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/data/errors.hpp"
#include "engine/data/layout.hpp"
#include "engine/data/row.hpp"

// What a node implements. A node makes rows, maps rows to tensors, fits a value or writes output; one that both makes
// rows and maps them is a source, and one that both fits and maps is fitted on its `rows` and then maps any row. It
// holds no threading, caching or YAML: the engine sets its parameters and inputs, and may then copy it and call its
// const members from many threads.
namespace morphflow {

struct Value;

// What is connected to a port.
struct Input {
  // The rows that the node is to use. Null for a value. A map's result must not depend on them.
  std::shared_ptr<const Rows> rows{};
  // Of the column, or as the fit describes its value.
  Layout layout{};
  // Null for a column, and until the value has been fitted.
  std::shared_ptr<const Value> value{};
  Coordinates coordinates{};
  bool connected = false;
  std::size_t slot = 0;
};

// What a node's results depend on besides its parameters and inputs. All of it goes into the cache key.
struct Dependencies {
  Reads reads{};
  // Library versions and digests of files, by name.
  std::map<std::string, std::string> facts{};
};

// What a node takes of a machine.
struct Needs {
  // What a fit holds at once. Nothing if it streams its rows.
  std::size_t bytes = 0;
  // Whether it would use a GPU.
  bool gpu = false;
};

class Planning {
 public:
  virtual ~Planning() = default;

  // Sets the digest or the problem of each of the rows' files.
  virtual void identify_files(std::span<Row> rows) = 0;
  // Tells the user something that belongs with the results.
  virtual void note(std::string text) = 0;
  // In a trial run, the most rows that a source may give.
  [[nodiscard]] virtual std::optional<std::size_t> row_limit() const { return std::nullopt; }
};

class Node {
 public:
  virtual ~Node() = default;

  // Adds the dependencies that vary with the parameters. Throws InputError if one is missing.
  virtual void depend(Dependencies& /*dependencies*/) const {}
  // A fit or an output leaves out the rows for which this is false. Throws InputError for a row that is not allowed.
  // It may depend only on the parameters, since a sweep asks once for instances that share them.
  [[nodiscard]] virtual bool uses(const Row& /*row*/) const { return true; }
  // Looks at its inputs before any work, and throws InputError if they will not do.
  virtual void check() const {}
  // What whoever reads the results should be told about it, if anything.
  [[nodiscard]] virtual std::string remark() const { return {}; }
  [[nodiscard]] virtual Needs needs() const { return {}; }
};

// ---- Making rows, while the run is planned

struct RowSet {
  Rows rows{};
  // One of the declared outputs, if the node has any.
  std::string output{};
  // Where the node makes an axis from the data.
  Coordinates coordinates{};
};

class RowsNode : public virtual Node {
 public:
  virtual std::vector<RowSet> make_rows(Planning& planning) = 0;
};

// ---- Mapping rows to tensors

// One row, with what the node's columns hold for it.
struct Sample {
  const Row* row = nullptr;
  // Training passes its epoch, and everything else 0.
  std::uint64_t draw = 0;
  // By slot: the row's tensor, or those of its parents.
  std::vector<std::vector<Tensor>> tensors{};
  // Throws Interrupted if the user wants to stop. A map that waits for long should call it.
  std::function<void()> check_interrupt{};

  [[nodiscard]] const Tensor& operator[](const Input& input) const { return tensors[input.slot].front(); }
  [[nodiscard]] std::span<const Tensor> parents(const Input& input) const { return tensors[input.slot]; }
  [[nodiscard]] Digest seed(std::uint64_t node_seed) const { return digest_of(node_seed, row->id, draw); }
};

// From a map: no row is to blame, and the next would fare no better, so the run stops.
class BrokenNode : public RunError {
 public:
  using RunError::RunError;
};

// A result may depend only on the node's parameters, its input values and its own row: never on the rest of the batch.
class BatchMapNode : public virtual Node {
 public:
  // Called before any work, and again once the input values are known. Throws InputError if a shape will not do.
  [[nodiscard]] virtual Layout layout() const = 0;
  // The rows behind a model that it brings from elsewhere, for the leak check.
  [[nodiscard]] virtual Rows trained_on(Planning& /*planning*/) const { return {}; }
  // Called once the input values are known, before a series of maps.
  virtual void prepare() {}
  // Whether it is random: it then seeds from Sample::seed(), and at draw 0 its input passes through untouched.
  [[nodiscard]] virtual bool augments() const { return false; }
  [[nodiscard]] virtual std::size_t batch_size() const = 0;
  // One tensor per sample. If it throws, the engine tries each sample alone, so a bad row costs only itself.
  [[nodiscard]] virtual std::vector<Tensor> map_batch(std::span<const Sample> samples) const = 0;
};

class MapNode : public BatchMapNode {
 public:
  [[nodiscard]] virtual Tensor map(const Sample& sample) const = 0;

  [[nodiscard]] std::size_t batch_size() const final { return 1; }
  [[nodiscard]] std::vector<Tensor> map_batch(std::span<const Sample> samples) const final {
    return {map(samples.front())};
  }
};

// ---- Fitting values and writing output

// The rows that did not fail, and their tensors stacked along a new first dimension.
struct Table {
  Rows rows{};
  Tensor data{};
};

// What a long fit tells of its progress, and keeps of it.
class Journal {
 public:
  virtual ~Journal() = default;

  // Throws Interrupted if the user wants to stop.
  virtual void report(std::size_t steps_done, std::size_t steps, std::string remark) = 0;
  // Replaces the last checkpoint. It outlives a kill, and is deleted once the fit's value is safe in the cache. It may
  // be left to another thread while the fit goes on.
  virtual void save(Value checkpoint) = 0;
  // What an earlier attempt at this same fit last saved, or null.
  virtual std::shared_ptr<const Value> last_saved() = 0;
};

// Pulls a column's tensors, rerunning its maps from the nearest cached column. It reports failed rows by itself.
class Reader {
 public:
  using Visitor = std::function<void(std::size_t index, const Tensor& tensor)>;

  virtual ~Reader() = default;

  // Calls `visitor` from many threads, once for each row that did not fail. Returns which rows those are.
  virtual std::vector<bool> visit(const Input& input, std::span<const RowPtr> rows, std::uint64_t draw,
                                  const Visitor& visitor) = 0;
  // Throws Interrupted if the user wants to stop. Long loops should call it.
  virtual void check_interrupt() const = 0;
  // Only a fit has one.
  virtual Journal& journal() = 0;

  // The column's shape must be fixed.
  Table read(const Input& input, std::span<const RowPtr> rows, std::uint64_t draw = 0);
  Table read(const Input& input) { return read(input, *input.rows); }
};

// A fit's rows come in an order that their content decides, so results do not depend on the order of a list.
class FitNode : public virtual Node {
 public:
  // What the users of the value can check before it exists. Throws InputError if a shape will not do.
  [[nodiscard]] virtual Layout layout() const = 0;
  [[nodiscard]] virtual Value fit(Reader& reader) const = 0;
  // Whether the value holds the tensors of some of its rows.
  [[nodiscard]] virtual bool keeps_rows() const { return false; }
};

class Writer {
 public:
  virtual ~Writer() = default;

  // Where to write a file of the results. Its folder exists; in a sweep, the coordinates are added to its name.
  virtual std::filesystem::path file(const std::filesystem::path& name) = 0;
  // Hands something to the program that started the run, which gathers it over the sweep.
  virtual void publish(std::any finding) = 0;
};

// Outputs are never cached.
class OutputNode : public virtual Node {
 public:
  virtual void write(Reader& reader, Writer& writer) const = 0;
};

}  // namespace morphflow
