#include "tests/engine/toy_nodes.hpp"

#include <algorithm>

#include "engine/data/random.hpp"
#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"

namespace morphflow::test {
namespace {

constexpr Kind number{"number", Flow::column};
constexpr Kind statistic{"statistic", Flow::value};

Layout one_number() { return {.element = Element::float64, .shape = {1}}; }
Tensor tensor_of(double x) { return Tensor::from(std::array{x}); }
double number_in(const Tensor& tensor) { return tensor.values<double>().front(); }

double mean_of(const Table& table) {
  const auto values = table.data.values<double>();
  return std::ranges::fold_left(values, 0.0, std::plus()) / static_cast<double>(values.size());
}

class ToyMap : public MapNode {
 public:
  [[nodiscard]] Layout layout() const override { return one_number(); }
};

class Source final : public RowsNode, public ToyMap {
 public:
  static void declare(Declaration<Source>& node) {
    node.gives(number);
    node.not_cached();
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    std::vector<Row> rows = world().rows;
    planning.identify_files(rows);
    return {{.rows = share_rows(std::move(rows))}};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return tensor_of(std::stod((*sample.row)["x"])); }
};

class Side final : public RowsNode {
 public:
  static void declare(Declaration<Side>& node) {
    node.rows("in", &Side::in_, "");
    node.outputs({"train", "test"});
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    std::vector<RowSet> sides{{.output = "train"}, {.output = "test"}};
    for (const RowPtr& row : *in_.rows) {
      sides[(*row)["side"] == "test" ? 1 : 0].rows.push_back(row);
    }
    return sides;
  }

 private:
  Input in_;
};

// Makes an axis from the data: a set of rows for each value of an attribute.
class Groups final : public RowsNode {
 public:
  static void declare(Declaration<Groups>& node) {
    node.rows("in", &Groups::in_, "");
    node.param("axis", &Groups::axis_, "").names_axis();
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    std::map<std::string, Rows> groups;
    for (const RowPtr& row : *in_.rows) {
      groups[(*row)[axis_]].push_back(row);
    }
    std::vector<RowSet> sets;
    sets.reserve(groups.size());
    for (const auto& [value, rows] : groups) {
      sets.push_back({.rows = rows, .coordinates = {{axis_, value}}});
    }
    return sets;
  }

 private:
  Input in_;
  std::string axis_;
};

// Pairs each row with the next.
class Pairs final : public RowsNode {
 public:
  static void declare(Declaration<Pairs>& node) {
    node.rows("in", &Pairs::in_, "");
    node.gives(Kind{});
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    const Rows& rows = *in_.rows;
    std::vector<Row> pairs;
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
      pairs.push_back(Row::child_of({rows[i], rows[i + 1]}, Digest::of("toy pair")));
      pairs.back().attributes.set("path", rows[i]->name() + "+" + rows[i + 1]->name());
    }
    return {{.rows = share_rows(std::move(pairs))}};
  }

 private:
  Input in_;
};

class Add final : public ToyMap {
 public:
  static void declare(Declaration<Add>& node) {
    node.input("in", &Add::in_, {number}, "What to add to.");
    node.param("amount", &Add::amount_, "").between(-1000, 1000).or_default(1.0);
    node.param("bonus", &Add::bonus_, "An attribute to add as well.").or_default("");
  }

  void depend(Dependencies& dependencies) const override {
    if (!bonus_.empty()) {
      dependencies.reads.attributes.insert(bonus_);
      dependencies.reads.files.insert(bonus_);
    }
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Row& row = *sample.row;
    if (world().on_map) {
      world().on_map(row);
    }
    if (world().flaky.contains(row.name())) {
      throw std::runtime_error("the disk hiccuped");
    }
    if (number_in(sample[in_]) < 0) {
      throw BadRow("it is negative");
    }
    const std::string bonus = row.file(bonus_) != nullptr ? row.file(bonus_)->read() : row[bonus_];
    return tensor_of(number_in(sample[in_]) + amount_ + (bonus.empty() ? 0 : std::stod(bonus)));
  }

 private:
  Input in_;
  double amount_ = 0;
  std::string bonus_;
};

// Doubles four rows at a time, and refuses any batch that holds 13.
class Double final : public BatchMapNode {
 public:
  static void declare(Declaration<Double>& node) { node.input("in", &Double::in_, {number}, ""); }

  [[nodiscard]] Layout layout() const override { return one_number(); }
  [[nodiscard]] std::size_t batch_size() const override { return 4; }

  [[nodiscard]] std::vector<Tensor> map_batch(std::span<const Sample> samples) const override {
    std::vector<Tensor> doubled;
    for (const Sample& sample : samples) {
      if (number_in(sample[in_]) == 13) {
        throw BadRow("unlucky");
      }
      doubled.push_back(tensor_of(2 * number_in(sample[in_])));
    }
    return doubled;
  }

 private:
  Input in_;
};

class Sum final : public ToyMap {
 public:
  static void declare(Declaration<Sum>& node) { node.input("in", &Sum::in_, {number}, ""); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    double sum = 0;
    for (const Input& input : in_) {
      sum += number_in(sample[input]);
    }
    return tensor_of(sum);
  }

 private:
  std::vector<Input> in_;
};

class Difference final : public ToyMap {
 public:
  static void declare(Declaration<Difference>& node) { node.input("in", &Difference::in_, {number}, "").of_parents(); }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return tensor_of(number_in(sample.parents(in_)[1]) - number_in(sample.parents(in_)[0]));
  }

 private:
  Input in_;
};

class Jitter final : public ToyMap {
 public:
  static void declare(Declaration<Jitter>& node) {
    node.input("in", &Jitter::in_, {number}, "");
    node.param("seed", &Jitter::seed_, "").or_default(1);
    node.not_cached();
  }

  [[nodiscard]] bool augments() const override { return true; }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return tensor_of(number_in(sample[in_]) + Random(sample.seed(seed_)).uniform());
  }

 private:
  Input in_;
  std::uint64_t seed_ = 0;
};

// The mean at one draw.
class Mean final : public FitNode {
 public:
  static void declare(Declaration<Mean>& node) {
    node.input("in", &Mean::in_, {number}, "");
    node.param("draw", &Mean::draw_, "").between(0, 100).or_default(0);
    node.gives(statistic);
  }

  [[nodiscard]] Needs needs() const override { return {.bytes = in_.rows->size() * sizeof(double)}; }
  [[nodiscard]] Layout layout() const override { return {}; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    if (world().on_fit) {
      world().on_fit();
    }
    const double mean = mean_of(reader.read(in_, *in_.rows, draw_));
    return {.type = "mean", .arrays = {{"mean", tensor_of(mean + world().fit_noise)}}};
  }

 private:
  Input in_;
  std::uint64_t draw_ = 0;
};

// The lowest of the means of the columns that it gathers.
class Lowest final : public FitNode {
 public:
  static void declare(Declaration<Lowest>& node) {
    node.input("in", &Lowest::in_, {number}, "").held_out();
    node.gives(statistic);
  }

  [[nodiscard]] Layout layout() const override { return {}; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    std::map<double, std::string> means;
    for (const Input& input : in_) {
      means[mean_of(reader.read(input))] = input.coordinates.text();
    }
    return {.type = "mean",
            .arrays = {{"mean", tensor_of(means.begin()->first)}},
            .details = {{"at", means.begin()->second}}};
  }

 private:
  std::vector<Input> in_;
};

// Subtracts the mean of its own rows.
class SelfCenter final : public FitNode, public ToyMap {
 public:
  static void declare(Declaration<SelfCenter>& node) {
    node.input("in", &SelfCenter::in_, {number}, "");
    node.own_value(&SelfCenter::mean_, statistic);
  }

  [[nodiscard]] Layout layout() const override { return one_number(); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    return {.type = "mean", .arrays = {{"mean", tensor_of(mean_of(reader.read(in_)))}}};
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return tensor_of(number_in(sample[in_]) - number_in(mean_.value->arrays.at("mean")));
  }

 private:
  Input in_;
  Input mean_;
};

class Center final : public ToyMap {
 public:
  static void declare(Declaration<Center>& node) {
    node.input("in", &Center::in_, {number}, "");
    node.input("mean", &Center::mean_, {statistic}, "What to subtract.");
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    return tensor_of(number_in(sample[in_]) - number_in(mean_.value->arrays.at("mean")));
  }

 private:
  Input in_;
  Input mean_;
};

template <bool HeldOut>
class Collect final : public OutputNode {
 public:
  static void declare(Declaration<Collect>& node) {
    node.input("in", &Collect::in_, {number}, "").is_held_out = HeldOut;
  }

  void write(Reader& reader, Writer& writer) const override {
    Collected collected;
    for (const Input& input : in_) {
      const Table table = reader.read(input);
      for (std::size_t i = 0; i < table.rows.size(); ++i) {
        collected[table.rows[i]->name()] = table.data.values<double>()[i];
      }
    }
    writer.publish(std::move(collected));
  }

 private:
  std::vector<Input> in_;
};

const Registration<Source> source("toy_source");
const Registration<Side> side("toy_side");
const Registration<Groups> groups("toy_groups");
const Registration<Pairs> pairs("toy_pairs");
const Registration<Add> add("toy_add");
const Registration<Double> doubler("toy_double");
const Registration<Sum> sum("toy_sum");
const Registration<Difference> difference("toy_difference");
const Registration<Jitter> jitter("toy_jitter");
const Registration<Mean> mean("toy_mean");
const Registration<Lowest> lowest("toy_lowest");
const Registration<SelfCenter> self_center("toy_self_center");
const Registration<Center> center("toy_center");
const Registration<Collect<false>> collect("toy_collect");
const Registration<Collect<true>> judge("toy_judge");

}  // namespace

World& world() {
  static World world;
  return world;
}

Row toy_row(const std::string& path, double x, const std::vector<std::string>& subjects, Attributes more) {
  Row row{.id = Digest::of(std::to_string(x)), .attributes = std::move(more)};
  row.attributes.set("path", path);
  row.attributes.set("x", std::to_string(x));
  for (const std::string& subject : subjects) {
    row.people.push_back({.subject = subject, .population = row["population"]});
  }
  return row;
}

std::vector<Row> toy_rows(int count) {
  std::vector<Row> rows;
  rows.reserve(count);
  for (int i = 0; i < count; ++i) {
    rows.push_back(
        toy_row(fmt::format("r{}", i), i, {fmt::format("p{}", i)}, {{"side", i % 2 == 0 ? "train" : "test"}}));
  }
  return rows;
}

}  // namespace morphflow::test
