#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/evaluation/assessment.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

using Loss = double (*)(const ErrorRates&);

class Choose final : public FitNode, public MapNode {
 public:
  static void declare(Declaration<Choose>& node) {
    node.describe(
        "Picks the point of a sweep that does best on its rows, and gives that point's scores for any row. The first "
        "of equals wins. It refuses rows that anything upstream was fitted on, and `metrics` then refuses its rows in "
        "turn.",
        "winner: {type: choose, in: scores, over: [k], rows: split.validation, by: d_eer}");
    node.input("in", &Choose::in_, {kinds::scores}, "The scores to choose among, usually gathered by `over`.")
        .held_out();
    node.own_value(&Choose::choice_, kinds::choice);
    node.choice<Loss>("by", &Choose::loss_,
                      {{"d_eer", [](const ErrorRates& rates) { return rates.d_eer; }},
                       {"bpcer_at_apcer_10", [](const ErrorRates& rates) { return rates.bpcer_at_apcer[2]; }},
                       {"bpcer_at_apcer_5", [](const ErrorRates& rates) { return rates.bpcer_at_apcer[1]; }},
                       {"accuracy", [](const ErrorRates& rates) { return -rates.accuracy; }}},
                      "The column of metrics.csv to go by, over all tools.");
    node.reads("label");
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    if (const char* missing = choice_.connected ? nullptr : missing_class(*in_.front().rows)) {
      throw InputError("there are no {} to choose on; hold out more people for validation", missing)
          .at(std::string(rows_port));
    }
  }

  [[nodiscard]] Layout layout() const override { return in_.front().layout; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    std::vector<double> losses;
    for (const Input& candidate : in_) {
      losses.push_back(loss_(error_rates(trials_of(*candidate.rows, read_scores(reader, candidate)))));
      if (std::isnan(losses.back())) {
        throw RunError("all the rows of one class that it was to choose on have failed");
      }
    }
    const auto best = std::ranges::min_element(losses) - losses.begin();
    const Coordinates& at = in_[best].coordinates;
    return {.type = "choice", .details = {{"index", best}, {"coordinates", std::vector(at.begin(), at.end())}}};
  }

  void prepare() override { best_ = choice_.value->details.at("index"); }

  [[nodiscard]] Tensor map(const Sample& sample) const override { return sample[in_.at(best_)]; }

 private:
  std::vector<Input> in_;
  Input choice_;
  Loss loss_ = nullptr;
  std::size_t best_ = 0;
};

const Registration<Choose> registration("choose");

}  // namespace
}  // namespace morphflow
