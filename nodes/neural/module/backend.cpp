#include <ATen/core/grad_mode.h>
#include <torch/version.h>

#include "nodes/neural/module/network.hpp"
#include "nodes/neural/module/recycler.hpp"
#include "nodes/neural/module/training.hpp"

static_assert(TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 210, "LibTorch 2.10 or newer is needed");

namespace morphflow::neural {
namespace {

// LibTorch's errors come with a backtrace, and it has a type for running out of memory only on a GPU.
template <class Work>
auto in_plain_words(const Work& work) {
  constexpr const char* out_of_memory = "memory ran out; lower `batch`, or use a machine with more";
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw std::runtime_error(out_of_memory);
  } catch (const c10::Error& error) {
    const std::string message = error.what_without_backtrace();
    const bool ran_out =
        dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr || message.contains("allocate memory");
    throw std::runtime_error(ran_out ? out_of_memory : "LibTorch failed: " + message);
  }
}

class FrozenEmbedder final : public Embedder {
 public:
  FrozenEmbedder(Model model, const Placement& placement)
      : model_(std::move(model)),
        placement_(placement),
        network_(Network(model_, placement.device).frozen(placement.type, batch_size)),
        embed_(placement.hosted([this](at::TensorList photos) {
          const at::NoGradGuard no_gradients;
          return network_.embed(photos.front());
        })) {
    model_.weights.clear();
  }

  [[nodiscard]] std::vector<float> embed(std::span<const Planes> photos) const override {
    return in_plain_words([&] {
      placement_.occupy();
      const Staging staging(model_, placement_, photos.size());
      for (std::size_t i = 0; i < photos.size(); ++i) {
        staging.put(i, photos[i]);
      }
      const Array embeddings = to_array(embed_({staging.send(batch_size)}));
      return std::vector(embeddings.values.get(), embeddings.values.get() + photos.size() * Model::embedding_length);
    });
  }

 private:
  Recycling recycling_;
  Model model_;
  Placement placement_;
  Network network_;
  Routine embed_;
};

class TorchBackend final : public Backend {
 public:
  [[nodiscard]] std::unique_ptr<Embedder> make_embedder(const Model& model, const Hardware& hardware) const override {
    return in_plain_words([&] {
      const Placement placement(hardware);
      placement.occupy();
      return std::make_unique<FrozenEmbedder>(model, placement);
    });
  }

  [[nodiscard]] Trained train_siamese(Course course, const Hardware& hardware, Host& host) const override {
    const Recycling recycling;
    return in_plain_words([&] { return train(std::move(course), Placement(hardware), host); });
  }
};

}  // namespace
}  // namespace morphflow::neural

const morphflow::neural::Backend* morphflow_backend() {
  static const morphflow::neural::TorchBackend backend;
  return &backend;
}
