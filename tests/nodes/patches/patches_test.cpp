#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "nodes/degrade/camera.hpp"
#include "nodes/image/image.hpp"
#include "nodes/patches/network.hpp"
#include "nodes/patches/statistics.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

cv::Mat3b skin(cv::Size size, std::uint64_t seed) {
  cv::Mat3b pixels(size);
  cv::RNG(seed).fill(pixels, cv::RNG::NORMAL, cv::Scalar(170, 130, 110), cv::Scalar::all(12));
  return pixels;
}

float statistic(const Tensor& all, const std::string& name, std::size_t patch) {
  const auto names = patch_statistic_names();
  return all.slice<float>(std::ranges::find(names, name) - names.begin())[patch];
}

TEST(PatchStatistics, EqualThoseThatNumPyAndSciPyGive) {
  const nlohmann::json expected = reference("patches");
  const cv::Mat face = image_from(expected["face"]).reshape(3);
  on_every_target([&] {
    const Tensor all = patch_statistics(face, expected["side"]);
    ASSERT_EQ(all.shape().front(), expected["statistics"].size());
    for (const auto& [name, patches] : expected["statistics"].items()) {
      for (std::size_t patch = 0; patch < patches.size(); ++patch) {
        EXPECT_NEAR(statistic(all, name, patch), patches[patch].get<double>(), 2e-3) << name;
      }
    }
  });
}

TEST(PatchStatistics, AreTheSameBitsWithEveryInstructionSetAndFiniteOnAFlatFace) {
  const cv::Mat3b face = skin({60, 40}, 1);
  const Tensor usual = patch_statistics(face, 20);
  on_every_target([&] { EXPECT_EQ(patch_statistics(face, 20), usual); });
  for (const uchar level : {uchar{0}, uchar{255}}) {
    const Tensor flat = patch_statistics(cv::Mat3b(32, 32, cv::Vec3b::all(level)), 16);
    EXPECT_TRUE(std::ranges::all_of(flat.values<float>(), [](float value) { return std::isfinite(value); }));
  }
}

TEST(OtherCamera, ChangesNothingAtNoStrengthAndOtherwiseEachPhotoItsOwnWay) {
  const Tensor photo = to_tensor(skin({40, 30}, 3));
  Random random(digest_of("camera"));
  EXPECT_EQ(as_other_camera(photo, 0, random), photo);
  const Tensor first = as_other_camera(photo, 1, random);
  EXPECT_NE(first, photo);
  EXPECT_NE(first, as_other_camera(photo, 1, random));
}

// Only the top half of a morph shows it, and by the product of two statistics, which no linear rule can see.
Tensor planted_faces(std::span<const std::uint8_t> labels, Random& random) {
  constexpr std::size_t patches = 16;
  Tensor faces = Tensor::of<float>({labels.size(), 2, 4, 4});
  for (const auto [face, label] : std::views::zip(faces.values<float>() | std::views::chunk(2 * patches), labels)) {
    for (std::size_t patch = 0; patch < patches; ++patch) {
      const double first = random.normal();
      face[patch] = static_cast<float>(100 + 10 * first);
      face[patches + patch] = static_cast<float>((label == 1 && patch < patches / 2 ? -first : first) / 10);
    }
  }
  return faces;
}

TEST(PatchNetwork, FindsThePatchesThatBetrayAFaceFromItsLabelAlone) {
  Random random(digest_of("planted"));
  std::vector<std::uint8_t> labels(1280);
  std::ranges::fill(labels | std::views::stride(10), 1);
  const Tensor faces = planted_faces(labels, random);
  const PatchRegimen regimen{.hidden = {16, 8}, .epochs = 60, .bag = 4, .seed = 1};
  std::vector<double> losses;
  const Value network =
      fit_patch_network(faces, labels, regimen, [&](std::size_t, double loss) { losses.push_back(loss); });
  EXPECT_LT(losses.back(), losses.front() / 2);
  EXPECT_EQ(network, fit_patch_network(faces, labels, regimen, [](std::size_t, double) {}));

  const std::vector<std::uint8_t> morphs(50, 1);
  const Tensor unseen = planted_faces(morphs, random);
  int top_wins = 0;
  for (std::size_t i = 0; i < morphs.size(); ++i) {
    Tensor face = Tensor::of<float>({2, 4, 4});
    std::ranges::copy(unseen.slice<float>(i), face.values<float>().begin());
    const std::vector<float> evidence = patch_evidence(network, face).to_vector<float>();
    const auto sum = [&](int first) {
      return std::ranges::fold_left(std::span(evidence).subspan(first, 8), 0.0, std::plus());
    };
    top_wins += sum(0) > 0 && sum(8) < 0 ? 1 : 0;
  }
  EXPECT_GE(top_wins, 48);
}

}  // namespace
}  // namespace morphflow::test
