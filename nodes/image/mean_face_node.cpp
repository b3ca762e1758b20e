#include <mutex>

#include <opencv2/imgproc.hpp>

#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class MeanFace final : public FitNode {
 public:
  static void declare(Declaration<MeanFace>& node) {
    node.describe("The mean of the bona fide documents, as a backdrop for figures.",
                  "mean: {type: mean_face, in: gray, rows: split.train}");
    node.input("in", &MeanFace::in_, {kinds::image}, "Grey faces.");
    node.gives(kinds::picture);
  }

  [[nodiscard]] bool uses(const Row& row) const override { return !is_morph(row) && !is_live(row); }
  void check() const override { expect_grey_faces(in_); }
  [[nodiscard]] Layout layout() const override { return in_.layout; }

  [[nodiscard]] Value fit(Reader& reader) const override {
    Tensor mean(in_.layout.element, in_.layout.shape);
    // Sums of whole numbers are exact, so their order does not matter.
    cv::Mat1d sum(as_mat(mean).size(), 0.0);
    double count = 0;
    std::mutex mutex;
    reader.visit(in_, *in_.rows, 0, [&](std::size_t /*index*/, const Tensor& face) {
      const std::scoped_lock lock(mutex);
      cv::accumulate(as_mat(face), sum);
      ++count;
    });
    sum.convertTo(as_mat(mean), CV_8U, 1 / std::max(count, 1.0));
    return {.type = "picture", .arrays = {{"picture", mean}}};
  }

 private:
  Input in_;
};

const Registration<MeanFace> registration("mean_face");

}  // namespace
}  // namespace morphflow
