#include "nodes/features/inverse_hog.hpp"

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "engine/graph/node_spec.hpp"
#include "nodes/image/image.hpp"

namespace morphflow::test {
namespace {

// The `hog` node alone, on grey pictures of 48 x 48 in 4 x 4 cells.
class Hog : public testing::Test {
 protected:
  Hog() {
    const NodeSpec& spec = node_types().at("hog");
    node = spec.create();
    spec.param("cells")->assign(*node, Integers{4, 4});
    spec.param("orientations")->assign(*node, 9);
    spec.port("in")->connect(*node, {{.layout = image_layout(48, 48, 1)}});
  }

  [[nodiscard]] std::vector<Entry> entries() const { return *dynamic_cast<MapNode&>(*node).layout().entries; }
  [[nodiscard]] Tensor features_of(const cv::Mat& picture) const {
    return dynamic_cast<MapNode&>(*node).map({.tensors = {{to_tensor(picture)}}});
  }

  // A bright bar through the middle.
  static cv::Mat1b bar(double degrees) {
    cv::Mat1b picture(48, 48, uchar{60});
    const cv::Point2d reach = 40 * cv::Point2d(std::cos(degrees * CV_PI / 180), std::sin(degrees * CV_PI / 180));
    cv::line(picture, cv::Point2d(24, 24) - reach, cv::Point2d(24, 24) + reach, 200, 5, cv::LINE_AA);
    return picture;
  }

  std::unique_ptr<Node> node;
};

TEST_F(Hog, AFeaturesNameAndRegionAreWhereItsEdgeIs) {
  const cv::Mat1b picture(48, 48, uchar{0});
  picture(cv::Rect(38, 17, 8, 2)).setTo(255);
  const auto values = features_of(picture).to_vector<float>();
  const Entry strongest = entries().at(std::ranges::max_element(values) - values.begin());
  EXPECT_EQ(strongest.name, "hog_x3_y1_o4");
  EXPECT_EQ(strongest.region.value_or(Region()).left, 0.75);
  EXPECT_EQ(strongest.region.value_or(Region()).top, 0.25);
}

TEST_F(Hog, APictureThatWasNotLearnedIsReadBack) {
  Tensor features = Tensor::of<float>({36, entries().size()});
  Tensor pictures = Tensor::of<std::uint8_t>({36, 48, 48, 1});
  for (std::size_t i = 0; i < 36; ++i) {
    const cv::Mat1b picture = bar(5.0 * static_cast<double>(i));
    std::ranges::copy(features_of(picture).to_vector<float>(), &features.values<float>()[i * entries().size()]);
    std::copy_n(picture[0], picture.total(), &pictures.values<std::uint8_t>()[i * picture.total()]);
  }
  const cv::Mat1b read_back =
      InverseHog(entries(), features, pictures).picture_of(features_of(bar(32)).to_vector<float>());
  const auto likeness = [&](double degrees) {
    cv::Mat1f correlation;
    cv::matchTemplate(read_back, bar(degrees), correlation, cv::TM_CCOEFF_NORMED);
    return correlation(0, 0);
  };
  EXPECT_GT(likeness(32), 0.8);
  EXPECT_LT(likeness(122), 0.2);
}

}  // namespace
}  // namespace morphflow::test
