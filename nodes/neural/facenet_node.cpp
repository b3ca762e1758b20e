#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/assets/model_file.hpp"
#include "nodes/kinds.hpp"
#include "nodes/neural/safetensors.hpp"

namespace morphflow {
namespace {

class Facenet final : public FitNode {
 public:
  static void declare(Declaration<Facenet>& node) {
    node.describe("An Inception-ResNet-v1 for colour faces, to `embed` with as it is, or for `siamese` to start from.",
                  "start: {type: facenet, weights: vggface2}");
    node.param(
            "weights", &Facenet::weights_,
            "vggface2, from `morphflow fetch facenet`; a safetensors file with facenet-pytorch's names; or none, for "
            "random ones.")
        .or_default(published)
        .outside_key();
    node.param("breadth", &Facenet::breadth_, "The share of the published network's channels that each layer has.")
        .between(0.01, 4)
        .or_default(1.0);
    node.param("seed", &Facenet::seed_, "Of random weights.").or_default(1);
    node.gives(kinds::network);
  }

  void depend(Dependencies& dependencies) const override {
    try {
      dependencies.facts["weights"] = is_random() ? name() : name() + file().fingerprint();
    } catch (const InputError& error) {
      throw InputError("{}. To start from random weights instead, say weights=none", error.what()).at("weights");
    }
  }

  void check() const override {
    if (breadth_ != 1 && name() == published) {
      throw InputError("the published weights have a breadth of 1; say weights=none").at("breadth");
    }
  }

  [[nodiscard]] std::string remark() const override {
    if (is_random()) {
      return "Inception-ResNet-v1 starts from random weights (weights=none), where the paper's starts from VGGFace2.";
    }
    return fmt::format(
        "Inception-ResNet-v1 starts from the weights {}. Whose faces they were trained on cannot be checked.", name());
  }

  [[nodiscard]] Layout layout() const override { return {.shape = {3, Layout::varies, Layout::varies}}; }

  [[nodiscard]] Value fit(Reader& /*reader*/) const override {
    // As facenet-pytorch standardises its input.
    Value network{.type = "inception_resnet_v1",
                  .details = {{"weights", name()},
                              {"breadth", breadth_},
                              {"seed", seed_},
                              {"means", std::vector(3, 127.5)},
                              {"scales", std::vector(3, 1 / 128.0)}}};
    if (!is_random()) {
      network.arrays = read_safetensors(file().read());
      std::erase_if(network.arrays, [](const auto& array) { return array.first.starts_with("logits."); });
      if (network.arrays.empty()) {
        throw RunError("{} holds no weights", name());
      }
    }
    return network;
  }

 private:
  static constexpr const char* published = "vggface2";

  [[nodiscard]] std::string name() const { return weights_.filename(); }
  [[nodiscard]] bool is_random() const { return name() == "none"; }
  [[nodiscard]] ModelFile file() const { return {.path = weights_, .asset = name() == published ? "facenet" : ""}; }

  std::filesystem::path weights_;
  double breadth_ = 0;
  std::uint64_t seed_ = 0;
};

const Registration<Facenet> registration("facenet");

}  // namespace
}  // namespace morphflow
