#include "engine/data/value.hpp"
#include "nodes/features/numbered.hpp"
#include "nodes/kinds.hpp"
#include "nodes/neural/network_value.hpp"

namespace morphflow {
namespace {

constexpr std::size_t length = neural::Model::embedding_length;

class Embed final : public BatchMapNode, public OnDevice {
 public:
  static void declare(Declaration<Embed>& node) {
    node.describe("Each face's embedding by a network: 512 features of unit length.",
                  "embeddings: {type: embed, in: planes, network: trained}");
    node.input("in", &Embed::in_, {kinds::planes}, "What the network was trained on.");
    node.input("network", &Embed::network_, {kinds::network}, "From `facenet` or `siamese`.");
    declare_hardware(node);
    node.gives(kinds::features);
  }

  void check() const override {
    check_device();
    expect_network_input(in_.layout);
    if (const std::size_t channels = in_.layout.shape[0]; channels != network_.layout.shape[0]) {
      throw InputError("the network takes {} channels, and 'in' has {}", network_.layout.shape[0], channels).at("in");
    }
  }

  [[nodiscard]] Needs needs() const override { return {.gpu = may_use_gpu()}; }
  [[nodiscard]] Layout layout() const override { return numbered_features("embedding_", length); }

  // The engine's threads each run batches of their own, so results do not depend on how many there are.
  void prepare() override {
    const Layout& planes = in_.layout;
    if (network_.value->details.value("channels", planes.names_digest().hex()) != planes.names_digest().hex()) {
      throw RunError("`embed` was given other channels than its network was trained on");
    }
    embedder_ = backend().make_embedder(model_of(*network_.value, planes), hardware(1));
  }

  [[nodiscard]] std::size_t batch_size() const override { return neural::Embedder::batch_size; }

  [[nodiscard]] std::vector<Tensor> map_batch(std::span<const Sample> samples) const override {
    std::vector<neural::Planes> views;
    std::ranges::transform(samples, std::back_inserter(views),
                           [&](const Sample& sample) { return sample[in_].values<float>(); });
    const std::vector<float> all = embedder_->embed(views);
    std::vector<Tensor> embeddings;
    embeddings.reserve(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      embeddings.push_back(Tensor::from(std::span(all).subspan(i * length, length)));
    }
    return embeddings;
  }

 private:
  Input in_;
  Input network_;
  std::shared_ptr<const neural::Embedder> embedder_;
};

const Registration<Embed> registration("embed");

}  // namespace
}  // namespace morphflow
