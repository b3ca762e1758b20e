#include "engine/graph/declaration.hpp"
#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/split.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

std::string describe(const Split& split) {
  std::string text =
      fmt::format("{}. Train: {}.", split.fold.empty() ? "Split" : "Fold " + split.fold, describe_side(split.train));
  if (!split.validation.empty()) {
    text += fmt::format(" Validation: {}.", describe_side(split.validation));
  }
  text += fmt::format(" Test: {}.", describe_side(split.test));
  return split.lost == 0
             ? text
             : text + fmt::format(" {} morphs are left out, as their people are on different sides.", split.lost);
}

class SubjectSplit final : public RowsNode {
 public:
  static void declare(Declaration<SubjectSplit>& node) {
    node.describe(
        "Splits rows so that no person is on two sides. It follows the `split` column. Without one it deals people "
        "out, stratified by dataset, gender and ethnicity, and leaves out the morphs whose people fall on different "
        "sides.",
        "split: {type: subject_split, in: corpus, train: 0.6, seed: 1}");
    node.rows("in", &SubjectSplit::in_, "The rows, with any column that they have.");
    node.param("train", &SubjectSplit::train_, "The share of people that is not tested.")
        .between(0.01, 0.99)
        .or_default(0.6);
    node.param("validation", &SubjectSplit::validation_, "The share of those that is held out for choices.")
        .between(0, 0.9)
        .or_default(0.0);
    node.param("folds", &SubjectSplit::folds_,
               "From 2, an axis of that many splits, each testing one fold. A `fold` column of that many is followed.")
        .between(1, 1000)
        .or_default(1);
    node.param("axis", &SubjectSplit::axis_, "The name of that axis.").or_default("test_fold").names_axis();
    node.param("seed", &SubjectSplit::seed_, "Decides who goes where.").or_default(1);
    node.param("quiet", &SubjectSplit::is_quiet_, "Whether the sides go unreported, as for folds of a training side.")
        .or_default(false);
    node.outputs({"train", "validation", "test"});
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    const Rows& rows = *in_.rows;
    const auto is_kept_for_test = [](const RowPtr& row) { return has_given_side(*row) && (*row)["split"] == "test"; };
    if (folds_ > 1 && std::ranges::any_of(rows, is_kept_for_test)) {
      throw InputError("folds would mix the train= and test= manifests; give them as manifest= instead").at("folds");
    }
    if (const auto count = std::ranges::count_if(rows, lacks_people); count > 0 && !is_quiet_) {
      planning.note(
          fmt::format("{} of {} rows do not name all their people, so the split cannot be shown to be disjoint.", count,
                      rows.size()));
    }
    std::vector<Split> splits;
    if (folds_ > 1) {
      splits = folds_by_person(rows, folds_, seed_);
    } else {
      splits.push_back(split_by_person(rows, train_, seed_));
    }
    std::vector<RowSet> sets;
    for (Split& split : splits) {
      hold_out_validation(split, validation_, seed_);
      if (!is_quiet_) {
        planning.note(describe(split));
      }
      const Coordinates at = folds_ > 1 ? Coordinates{{axis_, split.fold}} : Coordinates();
      sets.push_back({.rows = std::move(split.train), .output = "train", .coordinates = at});
      sets.push_back({.rows = std::move(split.validation), .output = "validation", .coordinates = at});
      sets.push_back({.rows = std::move(split.test), .output = "test", .coordinates = at});
    }
    return sets;
  }

 private:
  Input in_;
  double train_ = 0;
  double validation_ = 0;
  std::size_t folds_ = 0;
  std::string axis_;
  std::uint64_t seed_ = 0;
  bool is_quiet_ = false;
};

const Registration<SubjectSplit> registration("subject_split");

}  // namespace
}  // namespace morphflow
