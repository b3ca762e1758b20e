#include "engine/data/value.hpp"
#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/logistic.hpp"
#include "nodes/classifiers/scaler.hpp"
#include "nodes/learning/normals.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/selection/histograms.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {
namespace {

std::vector<double> by_f_statistic(const TrainingSet& training) {
  std::array<std::vector<std::size_t>, 2> classes;
  for (std::size_t row = 0; row < training.labels.size(); ++row) {
    classes.at(training.labels[row]).push_back(row);
  }
  return f_statistics(fit_normals(training.features, classes[0]), classes[0].size(),
                      fit_normals(training.features, classes[1]), classes[1].size());
}

std::vector<double> by_logistic_weight(TrainingSet& training) {
  Scaler::standardise(training.features);
  std::vector<double> sizes;
  for (const float weight :
       fit_logistic(training.features, training.labels, morph_weight(training.labels, true), 1).weights) {
    sizes.push_back(std::abs(weight));
  }
  return sizes;
}

std::vector<double> by_information(const TrainingSet& training, std::size_t bins) {
  const Histograms estimator(BinnedTable(training.features, bins), training.labels);
  std::vector<double> informations;
  std::ranges::transform(estimator.features(), std::back_inserter(informations), &Estimator::Feature::relevance);
  return informations;
}

class ScoreRank final : public SupervisedFit {
 public:
  static void declare(Declaration<ScoreRank>& node) {
    node.describe("Ranks all features by a score of each, without regard to redundancy.",
                  "heat: {type: score_rank, in: intensity, rows: split.train, method: f_statistic}");
    declare_features(node);
    node.param(
            "method", &ScoreRank::method_,
            "The F of an analysis of variance; the size of the standardised feature's weight in a logistic regression "
            "on all of them; or the mutual information with the label.")
        .one_of({"f_statistic", "logistic", "mi"})
        .or_default("f_statistic");
    node.param("bins", &ScoreRank::bins_, "Equal-frequency bins per feature, for mi.")
        .between(2, Histograms::max_bins)
        .or_default(8);
    node.gives(kinds::ranking);
  }

  [[nodiscard]] Layout layout() const override { return Ranking::describe(in_.layout, in_.layout.shape[0]); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    TrainingSet training = read_training_set(reader);
    return Ranking::by_score(method_, scores_of(training), in_.layout.shape[0]).to_value(in_.layout);
  }

 private:
  [[nodiscard]] std::vector<double> scores_of(TrainingSet& training) const {
    if (method_ == "mi") {
      return by_information(training, bins_);
    }
    return method_ == "logistic" ? by_logistic_weight(training) : by_f_statistic(training);
  }

  std::string method_;
  std::size_t bins_ = 0;
};

const Registration<ScoreRank> registration("score_rank");

}  // namespace
}  // namespace morphflow
