#include "engine/graph/declaration.hpp"
#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

bool has_one_of(const Row& row, const std::string& column, const Texts& values) {
  const std::string own = column == "role" && !is_live(row) ? "document" : row[column];
  return std::ranges::any_of(values,
                             [&](const std::string& value) { return value == own || folded(value) == folded(own); });
}

class Filter final : public RowsNode {
 public:
  static void declare(Declaration<Filter>& node) {
    node.describe(
        "Keeps rows by their columns, in any letter case. A condition on `tool` applies to morphs only, so the bona "
        "fide rows stay.",
        "women: {type: filter, in: corpus, where: {gender: female}, unless: {tool: [blend, splice]}}");
    node.rows("in", &Filter::in_, "The rows, with any column that they have.");
    node.param("where", &Filter::where_, "A row must have one of the values in each column.").or_default(TextsByName());
    node.param("unless", &Filter::unless_, "A row must have none of the values.").or_default(TextsByName());
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    Rows rows = *in_.rows;
    apply(where_, "where", true, rows);
    apply(unless_, "unless", false, rows);
    return {{.rows = std::move(rows)}};
  }

 private:
  void apply(const TextsByName& conditions, const std::string& parameter, bool wanted, Rows& rows) const {
    for (const auto& [asked, values] : conditions) {
      const std::string column = known_column(*in_.rows, asked, parameter);
      // A misspelt value would otherwise keep or drop everything without a word.
      for (const std::string& value : values) {
        if (std::ranges::none_of(*in_.rows, [&](const RowPtr& row) { return has_one_of(*row, column, {value}); }) &&
            column != "role") {
          throw InputError("no row has the {} '{}'", column, value).at(parameter);
        }
      }
      std::erase_if(rows, [&](const RowPtr& row) {
        return (column != "tool" || is_morph(*row)) && has_one_of(*row, column, values) != wanted;
      });
    }
    if (rows.empty()) {
      throw InputError("no row is left").at(parameter);
    }
  }

  Input in_;
  TextsByName where_;
  TextsByName unless_;
};

const Registration<Filter> registration("filter");

}  // namespace
}  // namespace morphflow
