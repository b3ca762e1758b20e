#include "engine/cache/checkpoint.hpp"

#include "engine/data/files.hpp"

namespace morphflow {
namespace {

// What follows the bytes in the file.
std::string checksum_of(std::string_view bytes) { return Digest::of(bytes).hex(); }

}  // namespace

Checkpoint::Checkpoint(Cache& cache, const Key& fit)
    : cache_(&cache), path_(cache.folder() / (digest_of(fit.recipe, fit.rows, fit.values).hex() + ".checkpoint")) {}

void Checkpoint::save(std::string_view bytes) const {
  cache_->make_folder();
  const Unfinished unfinished(cache_->folder());
  TextFile file(unfinished.path());
  make_private(unfinished.path());
  file.add(bytes);
  file.add(checksum_of(bytes));
  file.close();
  unfinished.finish(path_);
}

std::optional<std::string> Checkpoint::load() const {
  if (!std::filesystem::exists(path_)) {
    return std::nullopt;
  }
  std::string bytes = read_file(path_, std::numeric_limits<std::ptrdiff_t>::max());
  const std::size_t size = bytes.size() - std::min(bytes.size(), checksum_of("").size());
  if (!bytes.ends_with(checksum_of(std::string_view(bytes).substr(0, size)))) {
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
