#include "engine/data/value.hpp"
#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/logistic.hpp"
#include "nodes/classifiers/scaler.hpp"
#include "nodes/evaluation/targeted.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

// The probability of a morph, at equal priors, from one score of each source.
float probability(const Value& calibration, std::span<const float> scores) {
  std::vector<float> scaled(scores.size());
  Scaler(calibration).apply(scores, scaled);
  return static_cast<float>(1 / (1 + std::exp(-Hyperplane::from(calibration).margin(scaled))));
}

class Calibrate final : public Targeted, public MapNode {
 public:
  static void declare(Declaration<Calibrate>& node) {
    node.describe(
        "Fuses scores into the probability of a morph, with a threshold. Both are fitted by logistic regression on "
        "each fold's scores for the people whom that fold left out. For any other row, each source's score is its mean "
        "over the folds.",
        "verdict: {type: calibrate, in: [texture, change], rows: inner.test, over: [inner_fold]}");
    node.input("in", &Calibrate::in_, {kinds::scores}, "One or more sources, with their folds gathered by `over`.")
        .held_out();
    node.own_value(&Calibrate::calibration_, kinds::calibration);
    declare_target(node);
    node.param("varied", &Calibrate::varied_,
               "If not 0, it is fitted on about so many scores of each class, from photos as the `each_epoch` nodes "
               "upstream vary them. The threshold is then more cautious, for the sake of other cameras.")
        .between(0, 1e6)
        .or_default(0);
    node.param("C", &Calibrate::cost_, "The inverse of the penalty that keeps it from being certain.")
        .between(1e-9, 1e9)
        .or_default(1.0);
    node.gives(kinds::decisions);
  }

  void check() const override {
    if (calibration_.connected) {
      return;
    }
    for (const auto fold : in_ | std::views::chunk(sources())) {
      if (std::ranges::count(fold, fold.front().rows, &Input::rows) != std::ssize(fold)) {
        throw InputError("these sources score different rows; choose the rows with `rows`").at("in");
      }
    }
    expect_classes(in_);
  }

  [[nodiscard]] Layout layout() const override { return decisions_layout(); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    std::vector<Trial> trials;
    std::vector<float> scores;
    for (const auto fold : in_ | std::views::chunk(sources())) {
      const std::vector<Rows> by_draw = rows_by_draw(*fold.front().rows);
      for (const auto [draw, rows] : std::views::enumerate(by_draw)) {
        add_scores(reader, fold, rows, draw, trials, scores);
      }
    }
    const std::vector<std::uint8_t> labels(std::from_range, trials | std::views::transform(&Trial::is_morph));
    if (!std::ranges::contains(labels, 0) || !std::ranges::contains(labels, 1)) {
      throw RunError("all the rows of one class that it was to be fitted on have failed");
    }
    Tensor table = Tensor::of<float>({trials.size(), sources()});
    std::ranges::copy(scores, table.values<float>().begin());
    const Scaler scaler = Scaler::standardise(table);
    Value calibration = fit_logistic(table, labels, morph_weight(labels, true), cost_).to_value();
    scaler.store_in(calibration);
    for (auto [trial, own] : std::views::zip(trials, scores | std::views::chunk(sources()))) {
      trial.score = probability(calibration, own);
    }
    calibration.arrays["threshold"] = Tensor::from(std::array{centred_threshold_of(trials)});
    return calibration;
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Value& calibration = *calibration_.value;
    std::vector<float> means(calibration.arrays.at("weights").size());
    const std::size_t folds = in_.size() / means.size();
    for (std::size_t i = 0; i < in_.size(); ++i) {
      means[i % means.size()] += sample[in_[i]].values<float>()[0] / static_cast<float>(folds);
    }
    return Tensor::from(
        std::array{probability(calibration, means), calibration.arrays.at("threshold").values<float>()[0]});
  }

 private:
  // The inputs come fold by fold.
  [[nodiscard]] std::size_t sources() const {
    return std::ranges::count(in_, in_.front().coordinates, &Input::coordinates);
  }

  // Where a class has few rows, they come again at later draws. Where it has many, the first will do, since a fit's
  // rows are in an order that is as good as random.
  [[nodiscard]] std::vector<Rows> rows_by_draw(const Rows& fold) const {
    if (varied_ == 0) {
      return {fold};
    }
    std::vector<Rows> by_draw;
    const std::size_t wanted = 1 + varied_ * sources() / in_.size();
    for (const bool of_morphs : {false, true}) {
      const Rows rows(std::from_range,
                      fold | std::views::filter([&](const RowPtr& row) { return is_morph(*row) == of_morphs; }));
      for (std::size_t taken = 0; taken < wanted && !rows.empty(); ++taken) {
        const std::size_t draw = 1 + taken / rows.size();
        by_draw.resize(std::max(by_draw.size(), draw + 1));
        by_draw[draw].push_back(rows[taken % rows.size()]);
      }
    }
    return by_draw;
  }

  // Leaves out the rows for which a source failed.
  static void add_scores(Reader& reader, std::span<const Input> fold, const Rows& rows, std::uint64_t draw,
                         std::vector<Trial>& trials, std::vector<float>& scores) {
    std::vector<float> found(rows.size() * fold.size(), NAN);
    for (std::size_t source = 0; source < fold.size(); ++source) {
      reader.visit(fold[source], rows, draw, [&](std::size_t index, const Tensor& score) {
        found[index * fold.size() + source] = score.values<float>()[0];
      });
    }
    for (const auto [row, own] : std::views::zip(rows, found | std::views::chunk(fold.size()))) {
      if (std::ranges::all_of(own, [](float score) { return std::isfinite(score); })) {
        trials.push_back({.is_morph = is_morph(*row)});
        scores.append_range(own);
      }
    }
  }

  std::vector<Input> in_;
  Input calibration_;
  std::size_t varied_ = 0;
  double cost_ = 0;
};

const Registration<Calibrate> registration("calibrate");

}  // namespace
}  // namespace morphflow
