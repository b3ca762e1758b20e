#include <numbers>
#include <numeric>

#include "engine/data/value.hpp"
#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/learning/normals.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/report/figure.hpp"
#include "nodes/report/histogram_chart.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {
namespace {

Series normal_curve(std::string name, const Axis& axis, const std::vector<double>& values) {
  constexpr int pieces = 100;
  Tensor column = Tensor::of<float>({values.size(), 1});
  std::ranges::transform(values, column.values<float>().begin(),
                         [](double value) { return static_cast<float>(value); });
  std::vector<std::size_t> all(values.size());
  std::ranges::iota(all, 0);
  const auto [means, variances] = fit_normals(column, all);
  Series curve{.name = std::move(name)};
  for (int piece = 0; piece <= pieces; ++piece) {
    const double at = std::lerp(axis.low, axis.high, 1.0 * piece / pieces);
    curve.points.emplace_back(at, std::exp(-std::pow(at - means[0], 2) / (2 * variances[0])) /
                                      std::sqrt(2 * std::numbers::pi * variances[0]));
  }
  return curve;
}

class Distributions final : public OutputNode {
 public:
  static void declare(Declaration<Distributions>& node) {
    node.describe(
        "Draws how the best entropies of a ranking, and its worst, are spread in each class and dataset, for the "
        "report.",
        "spread: {type: entropy_distributions, in: entropy, ranking: ranking, rows: split.train}");
    node.input("in", &Distributions::in_, {kinds::features}, "What was ranked.");
    node.input("ranking", &Distributions::ranking_, {kinds::ranking}, "Their order.");
    node.param("count", &Distributions::count_, "How many of the best.").between(1, 48).or_default(2);
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override { expect_same_features(in_.layout, ranking_.layout, "ranking"); }

  void write(Reader& reader, Writer& writer) const override {
    const Table table = reader.read(in_);
    const Ranking ranking = Ranking::from(*ranking_.value);
    for (const Group& dataset : group_by(table.rows, "dataset")) {
      for (std::size_t rank = 0; rank < ranking.order.size(); ++rank) {
        if (rank < count_ || rank + 1 == ranking.order.size()) {
          draw(table, dataset, ranking.order[rank], fmt::format("{}, rank {}", ranking.entries[rank].name, rank + 1),
               writer);
        }
      }
    }
  }

 private:
  static void draw(const Table& table, const Group& dataset, std::size_t feature, std::string title, Writer& writer) {
    std::array<std::vector<double>, 2> by_class;
    for (const std::size_t row : dataset.members) {
      if (const float value = table.data.slice<float>(row)[feature]; std::isfinite(value)) {
        by_class.at(is_morph(*table.rows[row]) ? 1 : 0).push_back(value);
      }
    }
    if (by_class[0].empty() || by_class[1].empty()) {
      return;
    }
    Chart chart = histogram_chart(by_class, "Entropy, bits");
    chart.title = std::move(title);
    chart.subtitle = dataset.value;
    chart.series.push_back(normal_curve("bona fide, normal", chart.x, by_class[0]));
    chart.series.push_back(normal_curve("morph, normal", chart.x, by_class[1]));
    writer.publish(Figure::of(std::move(chart), "Entropy distributions",
                              "The best bands and the worst. KLD compares the two normals."));
  }

  Input in_;
  Input ranking_;
  std::size_t count_ = 0;
};

const Registration<Distributions> registration("entropy_distributions");

}  // namespace
}  // namespace morphflow
