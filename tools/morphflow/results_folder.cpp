#include "tools/morphflow/results_folder.hpp"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view record_name = "run.json";
// Its name while files come and go, so that after a kill the next run still knows them for its own.
constexpr std::string_view hidden_record_name = ".run.json";
constexpr std::size_t max_record_bytes = std::size_t{1} << 30U;

ResultsFolder::Names names_in(const nlohmann::json& list) {
  ResultsFolder::Names names;
  for (const auto& item : list) {
    const fs::path name = fs::path(item.get<std::string>()).lexically_normal();
    if (name.is_relative() && !name.empty() && *name.begin() != "..") {
      names.insert(name);
    }
  }
  return names;
}

// Returns the descriptor that holds the lock, or -1 if another has it or the file system has no locks.
int try_lock(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path folder, const std::string& graph) : folder_(std::move(folder)), draft_(folder_) {
  read_record(graph);
  for (const char* name : {record_name.data(), "failures.csv"}) {
    check_free(name);
  }
  std::error_code error;
  if (fs::create_directories(draft(), error); error) {
    throw InputError("cannot write to {}: {}", folder_.string(), error.message());
  }
  lock_ = try_lock(draft());
  remove_abandoned_drafts();
}

ResultsFolder::~ResultsFolder() {
  if (lock_ >= 0) {
    close(lock_);
  }
}

void ResultsFolder::read_record(const std::string& graph) {
  const bool is_whole = fs::exists(folder_ / record_name);
  const fs::path file = folder_ / (is_whole ? record_name : hidden_record_name);
  if (!fs::exists(file)) {
    return;
  }
  try {
    const auto record = nlohmann::json::parse(read_file(file, max_record_bytes));
    stale_ = names_in(record.at("files").at("results"));
    replaceable_ = names_in(record.at("files").at("outputs"));
    // What another graph's nodes wrote, such as a corpus, may be just what this one reads.
    if (fs::path(record.at("graph").at("file").get<std::string>()).filename() == graph) {
      stale_.insert(replaceable_.begin(), replaceable_.end());
    }
    replaceable_.insert(stale_.begin(), stale_.end());
    holds_results_ = is_whole && replaceable_.size() > 1;
    replaceable_.emplace(record_name);
  } catch (const nlohmann::json::exception&) {
    replaceable_.clear();
    stale_.clear();
  }
}

void ResultsFolder::remove_abandoned_drafts() const {
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder_), {})) {
    if (const int lock = Unfinished::is_called(path.filename().native()) ? try_lock(path) : -1; lock >= 0) {
      std::error_code another_users;
      fs::remove_all(path, another_users);
      close(lock);
    }
  }
}

void ResultsFolder::publish(const Names& files) const {
  for (const fs::path& name : files) {
    check_free(name);
  }
  if (fs::exists(folder_ / record_name)) {
    fs::rename(folder_ / record_name, folder_ / hidden_record_name);
  }
  for (const fs::path& name : stale_) {
    std::error_code not_empty_or_gone;
    for (fs::path part = name; !part.empty() && fs::remove(folder_ / part, not_empty_or_gone);
         part = part.parent_path()) {
    }
  }
  fs::rename(draft() / record_name, folder_ / hidden_record_name);
  for (const fs::path& name : files) {
    fs::create_directories((folder_ / name).parent_path());
    fs::rename(draft() / name, folder_ / name);
  }
  fs::rename(folder_ / hidden_record_name, folder_ / record_name);
}

void ResultsFolder::check_free(const fs::path& name) const {
  if (!replaceable_.contains(name) && fs::exists(fs::symlink_status(folder_ / name))) {
    throw InputError("{} is in the way, and the last run did not write it; move it, or choose another --out",
                     (folder_ / name).string());
  }
}

}  // namespace morphflow
