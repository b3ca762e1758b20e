// These run on the first GPU if there is one.

#include <cstdlib>
#include <fstream>

#include <ATen/TensorOperators.h>
#include <ATen/ops/tensor.h>
#include <gmock/gmock.h>

#include "nodes/neural/module/pairs.hpp"
#include "tests/nodes/neural/made_up.hpp"
#include "tests/support/paths.hpp"

namespace morphflow::neural::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Hardware exact{.precision = Precision::float32};

// Gradients are compared with most inputs of a rectifier away from zero. Where one is within rounding of it they jump,
// and facenet-pytorch differs from itself by 2e-4 with another memory layout.
at::Tensor weights_for(const std::string& name, const at::Tensor& like, bool avoids_zero) {
  const at::Tensor values = made_up(name, like.sizes());
  if (like.dim() > 1) {
    return values * std::sqrt((name.ends_with("conv.weight") ? 5 : 1) / static_cast<double>(like[0].numel()));
  }
  if (avoids_zero && name.ends_with(".bn.bias")) {
    return values * 0.2 + values.sign() * 3;
  }
  return values * 0.2 + (name.ends_with("bn.weight") || name.ends_with("running_var") ? 1 : 0);
}

Model filled(Model model, bool avoids_zero = false) {
  const Network network(model, at::kCPU);
  for (const auto& [name, tensor] : network.state()) {
    model.weights[name] = to_array(weights_for(name, tensor, avoids_zero));
  }
  return model;
}

// Each line is a name and its numbers.
std::map<std::string, at::Tensor> reference() {
  std::ifstream file(morphflow::test::source_folder() / "tests/reference/facenet.txt");
  std::map<std::string, at::Tensor> lines;
  for (std::string line, name; std::getline(file, line);) {
    std::istringstream words(line);
    words >> name;
    lines[name] = at::tensor(std::vector<float>(std::istream_iterator<float>(words), {}));
  }
  return lines;
}

at::Tensor embed(const Embedder& embedder, const at::Tensor& photos) {
  std::vector<Planes> views;
  views.reserve(photos.size(0));
  for (std::int64_t i = 0; i < photos.size(0); ++i) {
    views.push_back(planes_in(photos[i]));
  }
  return at::tensor(embedder.embed(views)).view({photos.size(0), -1});
}

at::Tensor embed(const Model& model, const Hardware& hardware, const at::Tensor& photos) {
  return embed(*morphflow_backend()->make_embedder(model, hardware), photos);
}

double largest_difference(const at::Tensor& a, const at::Tensor& b) {
  return (a.cpu() - b.cpu()).abs().max().item<double>();
}

// Noise at several strengths, so that the photos do not all look alike to the network.
at::Tensor some_photos(std::int64_t count, std::int64_t channels, std::int64_t side) {
  return made_up("photos", {count, channels, side, side}) * made_up("contrast", {count, channels, 1, 1}) +
         made_up("brightness", {count, channels, 1, 1});
}

TEST(Network, EmbeddingsEqualThoseOfFacenetPytorch) {
  const Model model = filled(plain_model(3, 160, 1));
  const at::Tensor expected = reference().at("embeddings").view({2, -1});
  const at::Tensor photos = some_photos(8, 3, 160).slice(0, 0, 2);
  EXPECT_GT((expected[0] - expected[1]).norm().item<double>(), 0.05);
  EXPECT_LT(largest_difference(embed(model, exact, photos), expected), 1e-5);
  const at::Tensor mixed = embed(model, {.precision = Precision::bfloat16}, photos);
  EXPECT_LT((mixed - expected).norm(2, 1).max().item<double>(), 0.02);
}

TEST(Network, TheLossAndGradientsOfAStepEqualThoseOfFacenetPytorch) {
  const Placement placement(exact);
  const Network network(filled(plain_model(3, 160, 1), true), placement.device);
  const std::vector<Pair> pairs{{0, 1, false}, {2, 3, false}, {4, 1, true}, {5, 3, true}, {6, 7, false}, {4, 7, true}};
  const at::Tensor photos = some_photos(8, 3, 160).to(placement.device).contiguous(at::MemoryFormat::ChannelsLast);
  const at::Tensor loss = contrastive_loss(network.embed(photos), table_of(pairs).to(placement.device), 1.5);
  loss.backward();

  const auto expected = reference();
  EXPECT_NEAR(loss.item<double>(), expected.at("loss").item<double>(), 1e-4);
  double squared_errors = 0;
  double squares = 0;
  EXPECT_EQ(network.state().size() + 2, expected.size());
  for (const auto& [name, tensor] : network.state()) {
    // The running statistics as the step leaves them, and the gradients of the rest.
    const at::Tensor values = (tensor.requires_grad() ? tensor.grad() : tensor).flatten();
    const at::Tensor spread = values.slice(0, 0, {}, values.numel() / 4).slice(0, 0, 4);
    EXPECT_LT(largest_difference(spread, expected.at(name)), 1e-4) << name;
    if (tensor.requires_grad()) {
      squared_errors += (spread.cpu() - expected.at(name)).square().sum().item<double>();
      squares += spread.square().sum().item<double>();
    }
  }
  EXPECT_LT(std::sqrt(squared_errors / squares), 0.005);
}

TEST(Network, AWidenedFirstLayerSeesInEqualChannelsWhatItSawInGrey) {
  const Model colour = filled(plain_model(3, 80, 0.1));
  const at::Tensor grey = some_photos(2, 1, 80);
  const at::Tensor expected = embed(colour, exact, grey.repeat({1, 3, 1, 1}));
  for (const std::int64_t channels : {1, 22, 66}) {
    Model widened = plain_model(channels, 80, 0.1);
    widened.weights = colour.weights;
    EXPECT_LT(largest_difference(embed(widened, exact, grey.repeat({1, channels, 1, 1})), expected), 1e-5) << channels;
  }
}

TEST(Network, EachChannelIsStandardised) {
  Model model = filled(plain_model(2, 80, 0.1));
  const at::Tensor photos = some_photos(2, 2, 80);
  const at::Tensor expected = embed(model, exact, photos);
  model.means = {100, -3};
  model.scales = {0.25, 2};
  const at::Tensor raw = photos / at::tensor(model.scales).view({2, 1, 1}) + at::tensor(model.means).view({2, 1, 1});
  EXPECT_LT(largest_difference(embed(model, exact, raw), expected), 1e-4);
}

TEST(Network, AnEmbeddingDoesNotDependOnItsBatch) {
  const at::Tensor photos = some_photos(8, 22, 96);
  for (const Precision precision : {Precision::float32, Precision::bfloat16}) {
    const auto embedder =
        morphflow_backend()->make_embedder(filled(plain_model(22, 96, 0.5)), {.precision = precision});
    const at::Tensor together = embed(*embedder, photos);
    for (std::int64_t i = 0; i < photos.size(0); ++i) {
      EXPECT_TRUE(embed(*embedder, photos.slice(0, i))[0].equal(together[i])) << i;
    }
  }
}

TEST(Network, WeightsOfAnotherNetworkAndAbsentDevicesAreRefused) {
  Model model = filled(plain_model(3, 80, 0.1));
  const auto refusal = [&](const Hardware& hardware) {
    return [&model, hardware] { EXPECT_TRUE(morphflow_backend()->make_embedder(model, hardware)); };
  };
  EXPECT_THAT(refusal({.device = "cuda:63"}), ThrowsMessage<std::runtime_error>(HasSubstr("no device cuda:63")));
  model.weights.erase("block8.conv2d.bias");
  EXPECT_THAT(refusal(exact), ThrowsMessage<std::runtime_error>(HasSubstr("no 'block8.conv2d.bias'")));
  model.breadth = 0.2;
  EXPECT_THAT(refusal(exact), ThrowsMessage<std::runtime_error>(HasSubstr("are [3, 3, 3, 3], not [6, 3, 3, 3]")));
}

}  // namespace
}  // namespace morphflow::neural::test
