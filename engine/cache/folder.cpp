#include "engine/cache/folder.hpp"

#include <algorithm>

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/cache/checkpoint.hpp"
#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;
using enum fs::perms;

// A folder's group bits say nothing of intent, since many clusters set them on every project folder.
constexpr std::string_view sharing_mark = "shared-with-group";

bool is_of_kind(std::string_view name, CacheFile kind) {
  switch (kind) {
    case CacheFile::pack:
      return name.ends_with(Pack::extension) && is_unique_name(name.substr(0, name.size() - Pack::extension.size()));
    case CacheFile::checkpoint:
      return name.ends_with(Checkpoint::extension) &&
             name.size() == Digest().hex().size() + Checkpoint::extension.size() &&
             name.find_first_not_of("0123456789abcdef") == Digest().hex().size();
    default:
      return Unfinished::is_called(name);
  }
}

bool is_own(const fs::path& file) {
  struct stat status{};
  return lstat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
}

}  // namespace

std::vector<fs::path> files_in(const fs::path& folder, CacheFile kind) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, absent)) {
    if (is_of_kind(file.path().filename().native(), kind) && !file.is_directory(absent)) {
      files.push_back(file.path());
    }
  }
  std::ranges::sort(files, {}, [](const fs::path& file) -> const std::string& { return file.native(); });
  return files;
}

void make_cache_folder(const fs::path& folder) {
  if (std::error_code reported_by_write; fs::create_directories(folder, reported_by_write)) {
    fs::permissions(folder, owner_all);
  }
}

void restrict_access(const fs::path& file) {
  fs::permissions(file, owner_read | owner_write | (fs::exists(file.parent_path() / sharing_mark) ? group_read : none));
}

void share_cache(const fs::path& folder, const std::optional<std::string>& group) {
  const ::group* entry = group ? getgrnam(group->c_str()) : nullptr;
  if (group && entry == nullptr) {
    throw InputError("there is no group '{}'", *group);
  }
  constexpr auto unchanged = static_cast<uid_t>(-1);
  const gid_t id = entry == nullptr ? unchanged : entry->gr_gid;
  make_cache_folder(folder);
  if (chown(folder.c_str(), unchanged, id) != 0) {
    throw InputError("cannot give {} to that group: {}", folder.string(), std::generic_category().message(errno));
  }
  fs::permissions(folder, group ? owner_all | group_all | set_gid : owner_all);
  if (group) {
    write_file(folder / sharing_mark, "New files in this cache can be read by the folder's group.\n");
  } else {
    fs::remove(folder / sharing_mark);
  }
  for (const CacheFile kind : {CacheFile::pack, CacheFile::checkpoint}) {
    for (const fs::path& file : files_in(folder, kind)) {
      if (is_own(file) && chown(file.c_str(), unchanged, id) == 0) {
        restrict_access(file);
      }
    }
  }
}

}  // namespace morphflow
