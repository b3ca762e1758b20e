#include <opencv2/core.hpp>

#include "engine/data/random.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/degrade/example.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

// In whole pixels, so that nothing is interpolated.
constexpr int furthest_move = 4;

class Examples final : public RowsNode, public MapNode {
 public:
  static void declare(Declaration<Examples>& node) {
    node.describe(
        "Makes training examples: copies of documents, each perhaps mirrored, and moved a little. Random nodes after "
        "it treat each copy otherwise, and what follows can be cached for all folds. The documents of a class get "
        "equally many copies, and so at least one.",
        "examples: {type: examples, in: faces, of: split.train}");
    node.input("in", &Examples::in_, {kinds::image}, "Aligned faces.").of_parents();
    node.rows("of", &Examples::of_, "The documents to copy.");
    node.param("count", &Examples::count_, "About how many examples there are of each class.")
        .between(1, 1e6)
        .or_default(3000)
        .outside_key();
    node.param("seed", &Examples::seed_, "Decides all that is random.").or_default(1);
    node.not_cached();
  }

  void check() const override {
    if (std::ranges::any_of(*of_.rows, [](const RowPtr& row) { return is_pair(*row); })) {
      throw InputError("these rows are pairs; take their `documents`").at("of");
    }
  }

  std::vector<RowSet> make_rows(Planning& /*planning*/) override {
    std::array<Rows, 2> by_class;
    for (const RowPtr& row : *of_.rows) {
      if (is_labelled_document(*row) && row->failure.empty()) {
        by_class.at(is_morph(*row) ? 1 : 0).push_back(row);
      }
    }
    const auto origin = std::make_shared<const Example>();
    std::vector<Row> rows;
    for (const Rows& documents : by_class) {
      for (const RowPtr& document : documents) {
        for (std::size_t copy = 0; copy * documents.size() < count_; ++copy) {
          Row& row = rows.emplace_back(Row::child_of({document}, digest_of("example", copy)));
          row.attributes = {{"path", document->name()}, {"label", (*document)["label"]}};
          row.origin = origin;
        }
      }
    }
    return {{.rows = share_rows(std::move(rows))}};
  }

  [[nodiscard]] Layout layout() const override {
    Layout layout = in_.layout;
    layout.marks.insert(moved_mark);
    return layout;
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    Random random(sample.seed(seed_));
    const cv::Mat face = as_mat(sample[in_]);
    cv::Mat padded;
    cv::copyMakeBorder(face, padded, furthest_move, furthest_move, furthest_move, furthest_move, cv::BORDER_REFLECT);
    if (random.below(2) == 1) {
      cv::flip(padded, padded, 1);
    }
    const auto offset = [&] { return static_cast<int>(random.below(2 * furthest_move + 1)); };
    return to_tensor(padded(cv::Rect({offset(), offset()}, face.size())));
  }

 private:
  Input in_;
  Input of_;
  std::size_t count_ = 0;
  std::uint64_t seed_ = 0;
};

const Registration<Examples> registration("examples");

}  // namespace
}  // namespace morphflow
