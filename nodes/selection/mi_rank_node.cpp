#include "engine/data/value.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/selection/fraser.hpp"
#include "nodes/selection/histograms.hpp"
#include "nodes/selection/mutual_information.hpp"

namespace morphflow {
namespace {

const std::vector<std::pair<std::string, MiMethod>> methods{{"cmim2", MiMethod::cmim2},
                                                            {"cmim", MiMethod::cmim},
                                                            {"mrmr_mid", MiMethod::mrmr_mid},
                                                            {"mrmr_miq", MiMethod::mrmr_miq},
                                                            {"nmifs", MiMethod::nmifs}};

class MiRank final : public SupervisedFit {
 public:
  static void declare(Declaration<MiRank>& node) {
    node.describe(
        "Picks features one at a time by mutual information with the label, given those already picked. Ties go to the "
        "lower index, and constant features come last.",
        "ranking: {type: mi_rank, in: shape, rows: split.train, method: cmim2, count: 500}");
    declare_features(node);
    node.choice("method", &MiRank::method_, methods, "The criterion; docs/methods.md has the formulas.");
    node.param("count", &MiRank::count_, "How many to pick; all of them if there are fewer.")
        .between(1, 1e9)
        .or_default(100);
    node.choice("estimator", &MiRank::is_adaptive_, {{"quantile", false}, {"fraser", true}},
                "Counts in fixed bins, or Fraser and Swinney's adaptive partition, which is far slower.");
    node.param("bins", &MiRank::bins_, "Equal-frequency bins per feature, for quantile.")
        .between(2, Histograms::max_bins)
        .or_default(8);
    node.gives(kinds::ranking);
  }

  [[nodiscard]] Layout layout() const override { return Ranking::describe(in_.layout, count_); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    const std::unique_ptr<Estimator> estimator = estimator_for(read_training_set(reader));
    Ranking ranking = rank_by_information(*estimator, method_, count_, [&] { reader.check_interrupt(); });
    ranking.method = std::ranges::find(methods, method_, &std::pair<std::string, MiMethod>::second)->first;
    return ranking.to_value(in_.layout);
  }

 private:
  [[nodiscard]] std::unique_ptr<Estimator> estimator_for(const TrainingSet& training) const {
    if (is_adaptive_) {
      return std::make_unique<Fraser>(training.features, training.labels);
    }
    return std::make_unique<Histograms>(BinnedTable(training.features, bins_), training.labels);
  }

  MiMethod method_{};
  bool is_adaptive_ = false;
  std::size_t count_ = 0;
  std::size_t bins_ = 0;
};

const Registration<MiRank> registration("mi_rank");

}  // namespace
}  // namespace morphflow
