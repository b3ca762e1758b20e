#include "engine/graph/declaration.hpp"
#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

class Folds final : public RowsNode {
 public:
  static void declare(Declaration<Folds>& node) {
    node.describe(
        "Makes an axis of subsets by the values of a column, to train on one tool or dataset or on all but one. Bona "
        "fide rows have no tool, and join every subset by tool.",
        "train: {type: folds, in: split.train, by: tool, keep: one, axis: train_tool}");
    node.rows("in", &Folds::in_, "The rows, with any column that they have.");
    node.rows("values_of", &Folds::values_of_, "Rows whose values make the axis in place of its own.").optional();
    node.param("by", &Folds::by_, "The column.");
    node.param("keep", &Folds::keep_,
               "For each value V, its rows as V; or all others, as not-V; or once, every row as all. With whole alone, "
               "it makes no axis.")
        .one_of({"one", "others", "all", "whole"})
        .or_default(Texts{"one"});
    node.param("axis", &Folds::axis_, "Its name. The report draws a matrix for one called train_COLUMN.").names_axis();
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    if (keeps("whole")) {
      if (keep_.size() > 1) {
        throw InputError("`whole` makes no axis; beside others, write `all`").at("keep");
      }
      return {{.rows = *in_.rows}};
    }
    const Rows& model = *(values_of_.connected ? values_of_ : in_).rows;
    const std::string column = known_column(model, by_, "by");
    std::vector<Group> groups = group_by(model, column);
    std::erase_if(groups, [](const Group& group) { return group.value.empty(); });
    const bool is_for_morphs = describes_only_morphs(model, column);
    std::vector<RowSet> sets;
    const auto add = [&](const std::string& label, const auto& has_place) {
      RowSet& set = sets.emplace_back(RowSet{.coordinates = {{axis_, label}}});
      std::ranges::copy_if(*in_.rows, std::back_inserter(set.rows), [&](const RowPtr& row) {
        return (is_for_morphs && !is_morph(*row)) || has_place((*row)[column]);
      });
    };
    for (const Group& group : keeps("one") ? groups : std::vector<Group>()) {
      add(group.value, [&](const std::string& value) { return value == group.value; });
    }
    for (const Group& group : keeps("others") && groups.size() > 1 ? groups : std::vector<Group>()) {
      add(std::string(all_but) + group.value, [&](const std::string& value) { return value != group.value; });
    }
    if (keeps("all") || (keeps("one") && groups.empty())) {
      add("all", [](const std::string&) { return true; });
    }
    if (sets.empty()) {
      throw InputError("to leave one {} out, the rows need two or more", column).at("keep");
    }
    return sets;
  }

 private:
  [[nodiscard]] bool keeps(std::string_view what) const { return std::ranges::contains(keep_, what); }

  Input in_;
  Input values_of_;
  std::string by_;
  Texts keep_;
  std::string axis_;
};

const Registration<Folds> registration("folds");

}  // namespace
}  // namespace morphflow
