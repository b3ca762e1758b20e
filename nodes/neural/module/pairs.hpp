#pragma once

#include "nodes/neural/module/tensors.hpp"

namespace morphflow::neural {

// Pairs whose photos are embedded together, each once.
struct Batch {
  explicit Batch(std::span<const Pair> of);

  std::vector<std::size_t> photos;
  // Their photos are indices into those above.
  std::vector<Pair> pairs;
};

// Half of each batch is attacks. The larger class is gone through once, and the smaller as often as that takes. The
// pairs of a document stay together, so that it is embedded once for all of them.
std::vector<Batch> deal_batches(std::span<const Pair> pairs, std::size_t size, const at::Generator& generator);

// Three rows: the documents, the live photos, and 1 for an attack.
at::Tensor table_of(std::span<const Pair> pairs);

// (1 - y) D^2 + y max(0, margin - D)^2 over a table of pairs, with each class weighing a half.
at::Tensor contrastive_loss(const at::Tensor& embeddings, const at::Tensor& pairs, double margin);

}  // namespace morphflow::neural
