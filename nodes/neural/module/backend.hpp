#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

// All that the program knows of the LibTorch module. It uses the standard library alone, so that the program need not
// link LibTorch and the module builds without the rest. Errors are std::runtime_error, with messages for users.
namespace morphflow::neural {

// Row-major values that are shared and never changed.
struct Array {
  std::vector<std::int64_t> shape{};
  std::shared_ptr<const float> values{};
};
using Arrays = std::map<std::string, Array>;

// One photo as channels x height x width.
using Planes = std::span<const float>;

// An Inception-ResNet-v1, and the photos that it takes.
struct Model {
  static constexpr std::int64_t embedding_length = 512;
  // Below this, nothing is left of a photo after the last reduction.
  static constexpr std::int64_t least_side = 75;

  // The share of the published network's channels that each layer has.
  double breadth = 1;
  // Under facenet-pytorch's names. If there are none, they are drawn from the seed.
  Arrays weights{};
  std::uint64_t seed = 0;
  std::int64_t height = 0;
  std::int64_t width = 0;
  // For each channel: the network sees (value - mean) * scale.
  std::vector<float> means{};
  std::vector<float> scales{};
};

// `automatic` is bfloat16 where the device has instructions for it. Weights are always kept in float32.
enum class Precision : std::uint8_t { automatic, float32, bfloat16 };

struct Hardware {
  // "auto", "cpu", "cuda" or "cuda:N"
  std::string device = "auto";
  Precision precision = Precision::automatic;
  int threads = 1;
};

// It is thread-safe.
class Embedder {
 public:
  // Every batch is filled up to this size, so that a photo meets the same kernels whatever its company.
  static constexpr std::size_t batch_size = 8;

  virtual ~Embedder() = default;

  // The embeddings, each of unit length, of at most a batch of photos, end to end.
  [[nodiscard]] virtual std::vector<float> embed(std::span<const Planes> photos) const = 0;
};

// Photos are known by their numbers.
struct Pair {
  std::size_t document = 0;
  std::size_t live = 0;
  bool is_attack = false;
};

// The defaults are the paper's.
struct Regimen {
  std::size_t epochs = 150;
  // Pairs a step, half of each class.
  std::size_t batch = 64;
  double rate = 1e-4;
  double least_rate = 1e-7;
  // Epochs without a new lowest validation loss before the rate is cut, and, at the least rate, before the end.
  std::size_t plateau = 10;
  std::size_t patience = 35;
  double margin = 1;
  double dropout = 0.6;
  std::uint64_t seed = 0;
};

struct Epoch {
  float loss = 0;
  float validation_loss = 0;
  float rate = 0;

  bool operator==(const Epoch&) const = default;
};

struct Step {
  // Both count over the whole training, as if it did not stop early.
  std::size_t done = 0;
  std::size_t total = 0;
  // The mean over this epoch so far.
  double loss = 0;
  std::span<const Epoch> history{};
};

// What a training needs of whoever starts it. What a member throws ends the training, and is passed on.
class Host {
 public:
  using Sink = std::function<void(std::size_t index, Planes planes)>;

  virtual ~Host() = default;

  // Calls `sink` once for each photo, from any threads. Draw 0 is the photos as they are. It is called from a thread of
  // the module's, while the step before runs, but never twice at once.
  virtual void load(std::span<const std::size_t> photos, std::uint64_t draw, const Sink& sink) = 0;
  virtual void report(const Step& step) = 0;
  // After every epoch, from another thread of the module's, while the next epoch runs.
  virtual void save(const Arrays& checkpoint) = 0;
};

struct Course {
  Model start{};
  // Each has both classes.
  std::vector<Pair> training{};
  std::vector<Pair> validation{};
  Regimen regimen{};
  // What `save` was last given in this same course, if anything.
  Arrays checkpoint{};
};

struct Trained {
  // Those of the epoch with the lowest validation loss.
  Arrays weights{};
  std::vector<Epoch> history{};
  // "cpu, bfloat16, 2 threads"
  std::string hardware{};
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::unique_ptr<Embedder> make_embedder(const Model& model, const Hardware& hardware) const = 0;
  [[nodiscard]] virtual Trained train_siamese(Course course, const Hardware& hardware, Host& host) const = 0;
};

}  // namespace morphflow::neural

extern "C" const morphflow::neural::Backend* morphflow_backend();
