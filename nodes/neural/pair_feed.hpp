#pragma once

#include "engine/graph/node.hpp"
#include "nodes/neural/module/backend.hpp"

namespace morphflow {

// Serves a training from a column. It keeps no pixels: each batch is read anew from the cached faces and goes through
// the maps below them, so memory does not grow with the corpus.
class PairFeed final : public neural::Host {
 public:
  PairFeed(Reader& reader, const Input& photos) : reader_(reader), input_(photos) {}

  // Reads the pairs' photos once, and numbers them. Pairs with a photo that fails are left out; throws RunError if that
  // leaves a class empty.
  std::vector<neural::Pair> enlist(const Rows& pairs);

  // Sets the model to give each channel of the photos enlisted so far a mean of 0 and a variance of 1.
  void standardise(neural::Model& model) const;

  void load(std::span<const std::size_t> photos, std::uint64_t draw, const Sink& sink) override;
  void report(const neural::Step& step) override;
  void save(const neural::Arrays& checkpoint) override;

 private:
  // Of one channel of one photo.
  struct Moments {
    double mean = 0;
    double variance = 0;
  };

  Reader& reader_;
  const Input& input_;
  Rows photos_;
  // Beside the photos, and empty for one that failed.
  std::vector<std::vector<Moments>> moments_;
};

}  // namespace morphflow
