#include <fmt/ranges.h>

#include "engine/graph/declaration.hpp"
#include "nodes/evaluation/saver.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Save final : public Saver {
 public:
  static void declare(Declaration<Save>& node) {
    node.describe(
        "Saves all that leads from a photo to its decision as one file, for `morphflow score`. It refuses what runs a "
        "command, needs a file of yours, or keeps the features of training photos.",
        "saved: {type: save, in: verdict, rows: split.test, file: detector.h5}");
    node.input("in", &Save::in_, {kinds::decisions}, "From `calibrate` or `threshold`.");
    node.param("of", &Save::wanted_, "Which one to save, where `over` gathers an axis.").or_default("");
    node.param("file", &Save::file_, "Its name in the results folder.").or_default("detector.h5");
    node.param("least_eye_distance", &Save::least_eye_distance_,
               "In pixels. A photo with less is reported as too small to judge.")
        .between(0, 4096)
        .or_default(40);
  }

  void check() const override { std::ignore = request(); }

  [[nodiscard]] SaveRequest request() const override {
    Texts labels;
    for (const Input& input : in_) {
      labels.push_back(fmt::to_string(fmt::join(std::views::values(input.coordinates), "-")));
      if (labels.back() == wanted_ || (wanted_.empty() && in_.size() == 1)) {
        return {.slot = input.slot, .least_eye_distance = least_eye_distance_};
      }
    }
    throw InputError("there is no '{}' to save; this run has {}", wanted_, fmt::join(labels, ", ")).at("of");
  }

  void write(Reader& /*reader*/, Writer& writer) const override {
    SaveRequest saving = request();
    saving.path = writer.file(file_);
    writer.publish(std::move(saving));
  }

 private:
  std::vector<Input> in_;
  std::string wanted_;
  std::string file_;
  int least_eye_distance_ = 0;
};

const Registration<Save> registration("save");

}  // namespace
}  // namespace morphflow
