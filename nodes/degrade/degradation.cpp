#include "nodes/degrade/degradation.hpp"

#include <typeinfo>

#include "nodes/corpus/trial.hpp"

namespace morphflow {

std::vector<Digest> Degradation::chosen_ids() const {
  std::vector<Digest> ids;
  for (const RowPtr& row : only_.connected ? *only_.rows : Rows()) {
    ids.push_back(is_pair(*row) ? row->parents.front()->id : row->id);
  }
  std::ranges::sort(ids);
  return ids;
}

void Degradation::depend(Dependencies& dependencies) const {
  if (only_.connected) {
    const std::vector<Digest> ids = chosen_ids();
    dependencies.facts["only"] = Digest::of(bytes_of(std::span(ids))).hex();
  }
}

void Degradation::check() const {
  if (up_to_ != 0 && up_to_ < amount_) {
    throw InputError("`up_to` is the upper end, and must be at least {}", amount_).at("up_to");
  }
  const std::vector<Digest> ids = chosen_ids();
  if (only_.connected &&
      std::ranges::none_of(*in_.rows, [&](const RowPtr& row) { return std::ranges::binary_search(ids, row->id); })) {
    throw InputError("none of these rows is among the photos").at("only");
  }
}

void Degradation::prepare() { chosen_ = chosen_ids(); }

Tensor Degradation::map(const Sample& sample) const {
  // Its type is in the seed, so that a blur and a noise with one seed do not choose the same photos.
  Random random(digest_of(sample.seed(seed_), typeid(*this).name()));
  if (random.uniform() >= share_ || (only_.connected && !std::ranges::binary_search(chosen_, sample.row->id))) {
    return sample[in_];
  }
  return degrade(sample[in_], up_to_ != 0 ? random.uniform(amount_, up_to_) : amount_, random);
}

}  // namespace morphflow
