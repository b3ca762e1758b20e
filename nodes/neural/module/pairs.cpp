#include "nodes/neural/module/pairs.hpp"

#include <algorithm>

#include <ATen/TensorOperators.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/randperm.h>
#include <ATen/ops/tensor.h>

namespace morphflow::neural {
namespace {

// `count` pairs of one class, in rounds that each take every document in a new order.
std::vector<Pair> draw_pairs(std::span<const Pair> pairs, bool are_attacks, std::size_t count,
                             const at::Generator& generator) {
  std::map<std::size_t, std::size_t> places;
  std::vector<std::vector<Pair>> by_document;
  for (const Pair& pair : pairs) {
    if (pair.is_attack == are_attacks) {
      const auto [place, is_new] = places.try_emplace(pair.document, by_document.size());
      (is_new ? by_document.emplace_back() : by_document[place->second]).push_back(pair);
    }
  }
  if (by_document.empty()) {
    throw std::logic_error("a training needs pairs of both classes");
  }
  std::vector<Pair> drawn;
  while (drawn.size() < count) {
    const at::Tensor order = at::randperm(std::ssize(by_document), generator);
    for (const std::int64_t document : std::span(order.const_data_ptr<std::int64_t>(), by_document.size())) {
      drawn.append_range(by_document[document]);
    }
  }
  drawn.resize(count);
  return drawn;
}

}  // namespace

Batch::Batch(std::span<const Pair> of) {
  std::map<std::size_t, std::size_t> indices;
  const auto index_of = [&](std::size_t photo) {
    const auto [found, is_new] = indices.try_emplace(photo, photos.size());
    if (is_new) {
      photos.push_back(photo);
    }
    return found->second;
  };
  for (const Pair& pair : of) {
    pairs.push_back({.document = index_of(pair.document), .live = index_of(pair.live), .is_attack = pair.is_attack});
  }
}

std::vector<Batch> deal_batches(std::span<const Pair> pairs, std::size_t size, const at::Generator& generator) {
  const std::size_t half = size / 2;
  const std::size_t attack_count = std::ranges::count(pairs, true, &Pair::is_attack);
  const std::size_t steps = (std::max(attack_count, pairs.size() - attack_count) + half - 1) / half;
  const std::vector<Pair> genuine = draw_pairs(pairs, false, steps * half, generator);
  const std::vector<Pair> attacks = draw_pairs(pairs, true, steps * half, generator);
  std::vector<Batch> batches;
  for (std::size_t step = 0; step < steps; ++step) {
    std::vector<Pair> both;
    both.append_range(std::span(genuine).subspan(step * half, half));
    both.append_range(std::span(attacks).subspan(step * half, half));
    batches.emplace_back(both);
  }
  return batches;
}

at::Tensor table_of(std::span<const Pair> pairs) {
  std::vector<std::int64_t> values;
  for (const auto& [document, live, is_attack] : pairs) {
    values.insert(values.end(),
                  {static_cast<std::int64_t>(document), static_cast<std::int64_t>(live), is_attack ? 1 : 0});
  }
  return at::tensor(values).view({-1, 3}).t().contiguous();
}

at::Tensor contrastive_loss(const at::Tensor& embeddings, const at::Tensor& pairs, double margin) {
  // Of the ways to look rows up, this one sums its gradient in a fixed order on every device.
  const at::Tensor distances = (at::embedding(embeddings, pairs[0]) - at::embedding(embeddings, pairs[1])).norm(2, 1);
  const at::Tensor attacks = pairs[2].to(at::kFloat);
  const at::Tensor genuine = 1 - attacks;
  return ((genuine * distances.square()).sum() / genuine.sum() +
          (attacks * (margin - distances).clamp_min(0).square()).sum() / attacks.sum()) /
         2;
}

}  // namespace morphflow::neural
