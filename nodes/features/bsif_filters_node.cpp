#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/features/bsif.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/tables/csv.hpp"
#include "nodes/tables/numbers.hpp"

namespace morphflow {
namespace {

// As many as the published filters were learned from.
constexpr std::size_t patch_count = 50'000;
constexpr std::size_t max_faces = 500;

Value to_value(const cv::Mat1f& filters) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(filters.cols)));
  Tensor weights = Tensor::of<float>({static_cast<std::size_t>(filters.rows), side, side});
  std::copy_n(filters.begin(), filters.total(), weights.values<float>().begin());
  return {.type = "filters", .arrays = {{"filters", weights}}};
}

// A line for each filter, with its weights row by row.
cv::Mat1f read_filters(const std::filesystem::path& path) {
  const auto are_numbers = [](const Fields& fields) {
    return fields.size() > 1 && std::ranges::all_of(fields, [](const std::string& field) {
             return !field.empty() && NumberReader().read(field);
           });
  };
  CsvReader csv(path, are_numbers, "the weights of a filter");
  NumberReader numbers;
  cv::Mat1f filters;
  Fields fields = csv.header();
  do {
    std::vector<float> weights;
    for (const std::string& field : fields) {
      weights.push_back(static_cast<float>(numbers.read(field).value_or(NAN)));
    }
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(weights.size())));
    if (side * side != weights.size() || side % 2 == 0 || !cv::checkRange(weights) || filters.rows == max_bsif_bits) {
      throw InputError("{}: give up to {} filters, each a line of numbers that make a square with an odd side",
                       csv.place(), max_bsif_bits);
    }
    filters.push_back(cv::Mat1f(weights, true).reshape(1, 1));
  } while (csv.next(fields));
  numbers.check_marks(path);
  return filters;
}

class BsifFilters final : public FitNode {
 public:
  static void declare(Declaration<BsifFilters>& node) {
    node.describe("Filters for `bsif`, learned by independent component analysis of patches, or read from a file.",
                  "filters: {type: bsif_filters, in: gray, rows: split.train, size: 7, bits: 8}");
    node.input("in", &BsifFilters::in_, {kinds::image}, "Grey faces.");
    node.param("size", &BsifFilters::side_, "Of a filter, in pixels; odd.").between(3, 17).or_default(7);
    node.param("bits", &BsifFilters::bits_, "How many filters.").between(1, max_bsif_bits).or_default(8);
    node.param("seed", &BsifFilters::seed_, "Decides the patches.").or_default(1);
    node.param("file", &BsifFilters::files_, "A CSV file to use instead: a filter a line, row by row.")
        .or_default(Texts())
        .outside_key();
    node.uses_library("OpenCV", CV_VERSION);
    node.gives(kinds::filters);
  }

  void depend(Dependencies& dependencies) const override {
    if (!files_.empty()) {
      const Tensor given = to_value(read_filters(files_.front())).arrays.at("filters");
      dependencies.facts["file"] = digest_of(given.shape()[0], given.bytes()).hex();
    }
  }

  void check() const override {
    expect_grey_faces(in_);
    if (files_.size() > 1) {
      throw InputError("name one file").at("file");
    }
    if (side_ % 2 == 0 || bits_ >= side_ * side_ ||
        std::cmp_greater(side_, std::min(in_.layout.shape[0], in_.layout.shape[1]))) {
      throw InputError("a filter needs an odd size that fits the face, and more pixels than there are bits").at("size");
    }
  }

  [[nodiscard]] Layout layout() const override {
    return {.shape = {static_cast<std::size_t>(files_.empty() ? bits_ : read_filters(files_.front()).rows)}};
  }

  [[nodiscard]] Value fit(Reader& reader) const override {
    if (!files_.empty()) {
      return to_value(read_filters(files_.front()));
    }
    // A fit's rows are in the order of their hashes, so the first are a fair sample.
    const auto [rows, faces] = reader.read(in_, std::span(*in_.rows).first(std::min(in_.rows->size(), max_faces)));
    if (rows.empty()) {
      throw RunError("the faces that it was to learn from have failed");
    }
    const Shape& shape = in_.layout.shape;
    Random random(digest_of("bsif", seed_));
    cv::Mat1f patches(patch_count, side_ * side_);
    for (int patch = 0; patch < patches.rows; ++patch) {
      const std::size_t top = random.below(shape[0] - side_ + 1);
      const std::size_t left = random.below(shape[1] - side_ + 1);
      const auto pixels = faces.slice<uchar>(patch % rows.size()).subspan(top * shape[1] + left);
      for (int y = 0; y < side_; ++y) {
        std::ranges::copy(pixels.subspan(y * shape[1], side_), &patches(patch, y * side_));
      }
    }
    return to_value(independent_filters(patches, bits_, random));
  }

 private:
  Input in_;
  int side_ = 0;
  int bits_ = 0;
  std::uint64_t seed_ = 0;
  std::vector<std::filesystem::path> files_;
};

const Registration<BsifFilters> registration("bsif_filters");

}  // namespace
}  // namespace morphflow
