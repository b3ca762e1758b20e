#include "engine/cache/checkpoint.hpp"

#include <algorithm>

#include "engine/data/files.hpp"

namespace morphflow {

Checkpoint::Checkpoint(Cache& cache, const Key& fit)
    : cache_(&cache), path_(cache.folder() / (digest_of(fit.recipe, fit.rows, fit.values).hex() + ".checkpoint")) {}

void Checkpoint::save(std::span<const std::string_view> pieces) const {
  cache_->make_folder();
  const Unfinished unfinished(cache_->folder());
  TextFile file(unfinished.path());
  make_private(unfinished.path());
  std::ranges::for_each(pieces, [&](std::string_view piece) { file.add(piece); });
  file.add(Digest::of(pieces).hex());
  file.close();
  unfinished.finish(path_);
}

std::optional<std::string> Checkpoint::load() const {
  if (!std::filesystem::exists(path_)) {
    return std::nullopt;
  }
  std::string bytes = read_file(path_, std::numeric_limits<std::ptrdiff_t>::max());
  const std::size_t size = bytes.size() - std::min(bytes.size(), Digest().hex().size());
  if (!bytes.ends_with(Digest::of(std::string_view(bytes).substr(0, size)).hex())) {
    cache_->warn(path_.string() + " is damaged, so its fit starts afresh");
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

void Checkpoint::remove() const {
  std::error_code already_gone;
  std::filesystem::remove(path_, already_gone);
}

}  // namespace morphflow
