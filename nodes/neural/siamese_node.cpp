#include <tbb/task_arena.h>

#include "engine/data/footprint.hpp"
#include "engine/data/value.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/kinds.hpp"
#include "nodes/neural/network_value.hpp"
#include "nodes/neural/pair_feed.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Siamese final : public FitNode, public OnDevice, public neural::Regimen {
 public:
  static void declare(Declaration<Siamese>& node) {
    node.describe(
        "Trains a network so that a live photo's embedding lies near its person's document and far from a morph, by "
        "Adam on the contrastive loss. It saves checkpoints, also when it is told to stop, and the same command "
        "resumes from the last.",
        "trained: {type: siamese, in: bands, start: facenet, rows: split.train, validation: split.validation}");
    node.input("in", &Siamese::in_, {kinds::planes}, "Bands, or the `planes` of faces. Each channel is standardised.")
        .of_parents();
    node.input("start", &Siamese::start_, {kinds::network}, "Its first layer is widened to the channels of `in`.");
    node.rows("validation", &Siamese::validation_, "Pairs of other people, whose loss steers the schedule.")
        .beside_rows();
    declare_regimen(node);
    declare_hardware(node);
    node.reads("label");
    node.gives(kinds::network);
    node.takes_turns();
  }

  [[nodiscard]] bool uses(const Row& row) const override { return is_labelled_document(row); }

  void check() const override {
    check_device();
    expect_network_input(in_.layout);
    if (batch % 2 != 0) {
      throw InputError("half of a batch is of each class, so its size must be even").at("batch");
    }
    for (const auto& [port, input] : {std::pair("rows", &in_), std::pair("validation", &validation_)}) {
      expect_pairs(*input->rows, port);
      if (const char* missing = missing_class(*input->rows)) {
        throw InputError("these pairs have no {}", missing).at(port);
      }
    }
    const Footprint trained_on(*in_.rows);
    for (const RowPtr& pair : *validation_.rows) {
      if (const auto shared = trained_on.shared_with(*pair)) {
        throw InputError("leak: {} is in both the training and the validation pairs", *shared).at("validation");
      }
    }
  }

  [[nodiscard]] Needs needs() const override {
    // A rough rule, set to give a little more than the 2.7 GB that BW-22 takes on a processor.
    constexpr double network_bytes = 1e9;
    constexpr double bytes_per_pixel = 600;
    const Shape& planes = in_.layout.shape;
    const auto pixels = static_cast<double>(2 * batch * planes[1] * planes[2]);
    return {.bytes = static_cast<std::size_t>(network_bytes + bytes_per_pixel * pixels), .gpu = may_use_gpu()};
  }

  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    PairFeed feed(reader, in_);
    neural::Course course{
        .start = model_of(*start_.value, layout()), .training = feed.enlist(*in_.rows), .regimen = regimen()};
    feed.standardise(course.start);
    course.validation = feed.enlist(*validation_.rows);
    if (const auto saved = reader.journal().last_saved()) {
      course.checkpoint = to_arrays(saved->arrays);
    }
    Value network{.type = start_.value->type, .details = start_.value->details};
    network.details.update(
        {{"means", course.start.means}, {"scales", course.start.scales}, {"channels", layout().names_digest().hex()}});

    const auto [weights, history, trained_on] =
        backend().train_siamese(std::move(course), hardware(tbb::this_task_arena::max_concurrency()), feed);
    network.arrays = to_tensors(weights);
    network.details["hardware"] = trained_on;
    network.details["history"] = nlohmann::json::array();
    for (const neural::Epoch& epoch : history) {
      network.details["history"].push_back(
          {{"loss", epoch.loss}, {"validation_loss", epoch.validation_loss}, {"rate", epoch.rate}});
    }
    return network;
  }

 private:
  static void declare_regimen(Declaration<Siamese>& node) {
    const Regimen paper;
    const auto count = [&](const char* name, std::size_t Regimen::* member, double least, const char* doc) {
      node.param(name, member, doc).between(least, 1e6).or_default(static_cast<std::int64_t>(paper.*member));
    };
    count("epochs", &Regimen::epochs, 1, "The most passes over the larger class.");
    count("batch", &Regimen::batch, 2, "Pairs a step, half of each class.");
    count("plateau", &Regimen::plateau, 1,
          "Epochs without gain after which the best weights go on at a tenth of the rate.");
    count("patience", &Regimen::patience, 1, "Epochs without gain, at the least rate, after which it stops.");
    node.param("rate", &Regimen::rate, "Adam's, at the start.").between(1e-12, 1e30).or_default(paper.rate);
    node.param("least_rate", &Regimen::least_rate, "Where the cuts end.")
        .between(1e-12, 1)
        .or_default(paper.least_rate);
    node.param("margin", &Regimen::margin, "The distance that a morph is pushed to.")
        .between(0.01, 2)
        .or_default(paper.margin);
    node.param("dropout", &Regimen::dropout, "Before the last layer.").between(0, 0.95).or_default(paper.dropout);
    node.param("seed", &Regimen::seed, "Of the batches and the dropout.").or_default(1);
  }

  [[nodiscard]] const Regimen& regimen() const { return *this; }

  Input in_;
  Input start_;
  Input validation_;
};

const Registration<Siamese> registration("siamese");

}  // namespace
}  // namespace morphflow
