#include <opencv2/imgproc.hpp>

#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

// The side of a corner, as a share of the photo's shorter side. In a portrait, no face reaches that far.
constexpr double corner_share = 0.08;

using Traits = std::vector<std::pair<std::string, double>>;

// The first two bytes tell apart all the formats that can be read.
Traits container_traits(std::string_view file, cv::Size size) {
  const JpegTraits jpeg = is_jpeg(file) ? jpeg_traits(file) : JpegTraits();
  const double format =
      file.size() < 2 ? 0 : 256 * static_cast<std::uint8_t>(file[0]) + static_cast<std::uint8_t>(file[1]);
  return {{"container_format", format},
          {"container_width", size.width},
          {"container_height", size.height},
          {"container_components", jpeg.components},
          {"container_subsampling", jpeg.subsampling},
          {"container_progressive", jpeg.is_progressive},
          {"container_exif", jpeg.has_exif},
          {"container_luma_table", jpeg.table_sums[0]},
          {"container_chroma_table", jpeg.table_sums[1]}};
}

// The colour of the two upper corners, its spread, and their grain.
void add_backdrop_traits(const cv::Mat& photo, Traits& traits) {
  const int side = std::max(1, static_cast<int>(corner_share * std::min(photo.rows, photo.cols)));
  for (const auto& [name, left] : {std::pair("left", 0), std::pair("right", photo.cols - side)}) {
    const cv::Mat corner = photo(cv::Rect(left, 0, side, side));
    cv::Mat detail;
    cv::Laplacian(corner, detail, CV_16S, 1, 1, 0, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    cv::Scalar mean;
    cv::Scalar spread;
    cv::meanStdDev(corner, mean, spread);
    const cv::Scalar grain = cv::mean(cv::abs(detail));
    for (int channel = 0; channel < 3; ++channel) {
      for (const auto& [measure, values] :
           {std::pair("mean", mean), std::pair("spread", spread), std::pair("grain", grain)}) {
        traits.emplace_back(fmt::format("backdrop_{}_{}_{}", name, "rgb"[channel], measure), values[channel]);
      }
    }
  }
}

Traits traits_of(std::string_view file, const cv::Mat& photo) {
  Traits traits = container_traits(file, photo.size());
  traits.emplace_back("size_bytes", file.size());
  add_backdrop_traits(photo, traits);
  return traits;
}

class FileTraits final : public MapNode {
 public:
  static void declare(Declaration<FileTraits>& node) {
    node.describe(
        "What can be known of a photo without its face: the container (format, dimensions, JPEG tables), the size in "
        "bytes, and the backdrop in the upper corners. A photo that the graph made has a size of 0.",
        "traits: {type: file_traits, in: corpus}");
    node.input("in", &FileTraits::in_, {kinds::image}, "Photos, as they were read.");
    node.gives(kinds::features);
    node.uses_library("OpenCV", CV_VERSION);
  }

  [[nodiscard]] Layout layout() const override {
    std::vector<Entry> entries;
    for (auto& [name, value] : traits_of("", cv::Mat3b(1, 1, cv::Vec3b()))) {
      entries.push_back({std::move(name)});
    }
    return Layout::features(std::move(entries));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const RowFile* file = sample.row->file("path");
    const Traits traits = traits_of(file != nullptr ? file->read() : "", as_mat(sample[in_]));
    return Tensor::from(traits |
                        std::views::transform([](const auto& trait) { return static_cast<float>(trait.second); }));
  }

 private:
  Input in_;
};

const Registration<FileTraits> registration("file_traits");

}  // namespace
}  // namespace morphflow
