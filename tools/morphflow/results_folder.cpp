#include "tools/morphflow/results_folder.hpp"

#include <nlohmann/json.hpp>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view record_name = "run.json";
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

}  // namespace

ResultsFolder::ResultsFolder(fs::path folder, const std::string& graph) : folder_(std::move(folder)), draft_(folder_) {
  if (fs::exists(folder_ / record_name)) {
    try {
      const auto record = nlohmann::json::parse(read_file(folder_ / record_name, max_record_bytes));
      stale_ = names_in(record.at("files").at("results"));
      replaceable_ = names_in(record.at("files").at("outputs"));
      // What another graph's nodes wrote, such as a corpus, may be just what this one reads.
      if (fs::path(record.at("graph").at("file").get<std::string>()).filename() == graph) {
        stale_.insert(replaceable_.begin(), replaceable_.end());
      }
      replaceable_.insert(stale_.begin(), stale_.end());
      holds_results_ = replaceable_.size() > 1;
      replaceable_.emplace(record_name);
    } catch (const nlohmann::json::exception&) {
      replaceable_.clear();
    }
  }
  for (const char* name : {record_name.data(), "failures.csv"}) {
    check_free(name);
  }
  std::error_code error;
  if (fs::create_directories(draft(), error); error) {
    throw InputError("cannot write to {}: {}", folder_.string(), error.message());
  }
}

void ResultsFolder::publish(const Names& files) const {
  for (const fs::path& name : files) {
    check_free(name);
  }
  for (const fs::path& name : stale_) {
    std::error_code not_empty_or_gone;
    for (fs::path part = name; !part.empty() && fs::remove(folder_ / part, not_empty_or_gone);
         part = part.parent_path()) {
    }
  }
  // The record goes first: should the rest be cut short, the next run still knows these files for its own.
  fs::rename(draft() / record_name, folder_ / record_name);
  for (const fs::path& name : files) {
    fs::create_directories((folder_ / name).parent_path());
    fs::rename(draft() / name, folder_ / name);
  }
}

void ResultsFolder::check_free(const fs::path& name) const {
  if (!replaceable_.contains(name) && fs::exists(fs::symlink_status(folder_ / name))) {
    throw InputError("{} is in the way, and the last run did not write it; move it, or choose another --out",
                     (folder_ / name).string());
  }
}

}  // namespace morphflow
