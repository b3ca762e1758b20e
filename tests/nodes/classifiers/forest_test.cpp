#include "nodes/classifiers/forest.hpp"

#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include "engine/data/random.hpp"
#include "engine/data/value.hpp"

namespace morphflow::test {
namespace {

struct Points {
  Tensor features;
  std::vector<std::uint8_t> labels;
};

// The class is the exclusive or of two signs, among four features of noise.
Points checkerboard(std::size_t rows, std::string_view seed) {
  Random random(Digest::of(seed));
  Points points{.features = Tensor::of<float>({rows, 6}), .labels = {}};
  std::ranges::generate(points.features.values<float>(), [&] { return static_cast<float>(random.normal()); });
  for (std::size_t row = 0; row < rows; ++row) {
    points.labels.push_back(points.features.slice<float>(row)[1] * points.features.slice<float>(row)[4] > 0 ? 1 : 0);
  }
  return points;
}

TEST(Forest, LearnsWhatNoSingleFeatureShows) {
  const Points train = checkerboard(1000, "train");
  const Points test = checkerboard(1000, "test");
  const Forest forest = Forest::from(Forest::grow(train.features, train.labels, {.trees = 100}).to_value());
  int right = 0;
  for (std::size_t row = 0; row < test.labels.size(); ++row) {
    right += (forest.score(test.features.slice<float>(row)) > 0.5) == (test.labels[row] == 1) ? 1 : 0;
  }
  EXPECT_GT(right, 930);
}

TEST(Forest, DependsOnItsSeedButNotOnThreads) {
  const Points train = checkerboard(200, "train");
  const auto grow = [&](int threads, std::uint64_t seed) {
    return tbb::task_arena(threads).execute(
        [&] { return Forest::grow(train.features, train.labels, {.trees = 20, .seed = seed}).to_value(); });
  };
  EXPECT_EQ(grow(1, 1), grow(2, 1));
  EXPECT_NE(grow(1, 1), grow(1, 2));
}

TEST(Forest, WeighsTheClassesEquallyUnlessToldNotTo) {
  Tensor constant = Tensor::of<float>({10, 1});
  std::ranges::fill(constant.values<float>(), 1.0F);
  const std::vector<std::uint8_t> labels{0, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  EXPECT_NEAR(Forest::grow(constant, labels, {}).score(std::array{1.0F}), 0.5, 1e-6);
  EXPECT_FLOAT_EQ(Forest::grow(constant, labels, {.balanced = false}).score(std::array{1.0F}), 0.9F);
}

TEST(Forest, SplitsMidwayEvenBetweenNeighbouringFloats) {
  for (const auto& [low, high] : {std::pair(1.0F, 3.0F), std::pair(std::nextafter(1.0F, 0.0F), 1.0F)}) {
    Tensor two = Tensor::of<float>({2, 1});
    std::ranges::copy(std::array{low, high}, two.values<float>().begin());
    const Forest forest = Forest::grow(two, std::vector<std::uint8_t>{0, 1}, {.trees = 1});
    EXPECT_EQ(forest.score(std::array{low + (high - low) * 0.4F}), 0);
    EXPECT_EQ(forest.score(std::array{high - (high - low) * 0.4F}), 1);
  }
}

}  // namespace
}  // namespace morphflow::test
