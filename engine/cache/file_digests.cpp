#include "engine/cache/file_digests.hpp"

#include <algorithm>
#include <ctime>
#include <system_error>

#include <sys/stat.h>

#include "engine/cache/bookkeeping.hpp"

namespace morphflow {
namespace {

// File times can be as coarse as this. A file changed more recently could change again and keep its times.
constexpr std::time_t settled_after_seconds = 2;

// As std::filesystem::absolute() gives it, without asking the system again for each of a million files.
std::string absolute_text(const std::filesystem::path& path) {
  static const std::string working_folder = std::filesystem::current_path() / "";
  return path.is_absolute() ? path.native() : working_folder + path.native();
}

Key key_of(const std::filesystem::path& path, const struct stat& status) {
  Hasher state;
  state.add(absolute_text(path)).add(status.st_ino);
  for (const auto number :
       {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}) {
    state.add(static_cast<std::uint64_t>(number));
  }
  static const Digest recipe = known_files();
  return {.recipe = recipe, .rows = state.digest()};
}

}  // namespace

void identify(RowFile& file, Cache& cache, bool remember) {
  struct stat status{};
  if (stat(file.path.c_str(), &status) != 0) {
    file.problem = std::generic_category().message(errno);
    return;
  }
  const Key key = key_of(file.path, status);
  if (const auto known = cache.get(key)) {
    std::ranges::copy(*known, reinterpret_cast<char*>(&file.digest));
    return;
  }
  const bool settled = std::time(nullptr) - status.st_ctim.tv_sec > settled_after_seconds;
  try {
    file.digest = Digest::of(read_file(file.path, RowFile::max_bytes));
  } catch (const std::system_error& error) {
    file.problem = error.code().message();
    return;
  }
  if (remember && settled) {
    cache.put(key, bytes_of(std::span(&file.digest, 1)));
  }
}

}  // namespace morphflow
