#include "engine/cache/checkpoint.hpp"

#include <algorithm>

#include "engine/cache/folder.hpp"
#include "engine/data/files.hpp"

namespace morphflow {

Checkpoint::Checkpoint(Cache& cache, const Key& fit)
    : cache_(&cache),
      path_(cache.folder() / (digest_of(fit.recipe, fit.rows, fit.values).hex() + std::string(extension))) {}

void Checkpoint::save(std::span<const std::string_view> pieces) const {
  make_cache_folder(cache_->folder());
  const Unfinished unfinished(cache_->folder());
  TextFile file(unfinished.path());
  restrict_access(unfinished.path());
  std::ranges::for_each(pieces, [&](std::string_view piece) { file.add(piece); });
  file.add(Digest::of(pieces).hex());
  file.close();
  unfinished.finish(path_);
}

std::optional<std::string> Checkpoint::read(const std::filesystem::path& path) {
  std::string bytes = read_file(path, std::numeric_limits<std::ptrdiff_t>::max());
  const std::size_t size = bytes.size() - std::min(bytes.size(), Digest().hex().size());
  if (!bytes.ends_with(Digest::of(std::string_view(bytes).substr(0, size)).hex())) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

std::optional<std::string> Checkpoint::load() const {
  try {
    std::optional<std::string> bytes = read(path_);
    if (!bytes) {
      cache_->warn(path_.string() + " is damaged, so its fit starts afresh");
    }
    return bytes;
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) {
      throw;
    }
    return std::nullopt;
  }
}

void Checkpoint::remove() const {
  std::error_code already_gone;
  std::filesystem::remove(path_, already_gone);
}

}  // namespace morphflow
