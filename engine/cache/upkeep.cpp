#include "engine/cache/upkeep.hpp"

#include <algorithm>
#include <ranges>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "engine/cache/bookkeeping.hpp"
#include "engine/cache/checkpoint.hpp"
#include "engine/cache/folder.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// Merging only these keeps a second cleaning from rewriting the first one's work.
constexpr std::size_t small_bytes = Pack::full_bytes / 4;
// No write takes so long, so an unfinished file of this age was left by a kill.
constexpr std::chrono::hours abandoned_after{1};

struct Dated {
  fs::path path;
  fs::file_time_type written;
  std::size_t bytes;

  [[nodiscard]] std::chrono::duration<double> age() const { return fs::file_time_type::clock::now() - written; }
};

std::vector<Dated> dated_files(const fs::path& folder, CacheFile kind) {
  std::vector<Dated> files;
  for (const fs::path& path : files_in(folder, kind)) {
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(path, gone);
    if (const std::size_t bytes = fs::file_size(path, gone); !gone) {
      files.push_back({.path = path, .written = written, .bytes = bytes});
    }
  }
  return files;
}

// A pack with its whole index.
struct Indexed {
  struct Item {
    Digest recipe;
    PackEntry entry;
  };

  explicit Indexed(const fs::path& path) {
    try {
      pack = std::make_unique<const Pack>(path);
    } catch (const Pack::Foreign& error) {
      fault = error.what();
    } catch (const std::system_error& error) {
      fault = error.code().message();
    } catch (const std::runtime_error& error) {
      fault = error.what();
      is_damaged = true;
    }
    for (const Digest& recipe : pack ? pack->recipes() : std::vector<Digest>()) {
      if (const auto entries = pack->entries_of(recipe)) {
        std::ranges::for_each(*entries, [&](const PackEntry& entry) { items.push_back({recipe, entry}); });
      } else {
        fault = "its index is damaged";
        is_damaged = true;
      }
    }
  }

  void drop_damaged_entries() {
    if (const std::size_t count = std::erase_if(items, [&](const Item& item) { return !pack->read(item.entry); });
        count > 0) {
      fault = fmt::format("{} of its entries {} damaged", count, count == 1 ? "is" : "are");
      is_damaged = true;
    }
  }

  std::unique_ptr<const Pack> pack;
  std::vector<Item> items;
  std::string fault;
  // A pack that is another version's, or another user's, has a fault but is not damaged.
  bool is_damaged = false;
};

void add(Usage& usage, const Usage& more) {
  usage = {.entries = usage.entries + more.entries,
           .bytes = usage.bytes + more.bytes,
           .oldest = std::min(usage.oldest, more.oldest),
           .newest = std::max(usage.newest, more.newest)};
}

Usage one_of(const Dated& file, std::size_t bytes) {
  return {.entries = 1, .bytes = bytes, .oldest = file.written, .newest = file.written};
}

// Gathers what stays of several packs into one.
class Merger {
 public:
  explicit Merger(fs::path folder) : folder_(std::move(folder)) {}

  void add(const Dated& file, const Indexed& source, bool is_whole) {
    // The merged pack takes the age of its newest part, so parts lie within a day.
    if (!parts_.empty() && std::chrono::abs(parts_.front().written - file.written) > std::chrono::days(1)) {
      finish();
    }
    for (const auto& [recipe, entry] : source.items) {
      if (recipe == recipe_labels() && !labelled_.insert(entry.rows).second) {
        continue;
      }
      if (const auto bytes = source.pack->read(entry)) {
        contents_.add(recipe, entry, *bytes);
      }
    }
    parts_.push_back(file);
    is_unchanged_ = is_whole && parts_.size() == 1;
    if (contents_.data.size() >= Pack::full_bytes) {
      finish();
    }
  }

  void finish() {
    if (!is_unchanged_ && !contents_.index.empty()) {
      std::error_code cleaned_by_another;
      fs::last_write_time(Pack::write(folder_, contents_),
                          std::ranges::max(parts_ | std::views::transform(&Dated::written)), cleaned_by_another);
    }
    for (const Dated& part : is_unchanged_ ? std::vector<Dated>() : parts_) {
      fs::remove(part.path);
    }
    parts_.clear();
    contents_ = {};
    labelled_.clear();
  }

 private:
  fs::path folder_;
  std::vector<Dated> parts_;
  PackContents contents_;
  std::set<Digest> labelled_;
  bool is_unchanged_ = false;
};

void compact(const fs::path& folder, const Cleaning& cleaning) {
  boost::unordered_flat_set<Digest, std::hash<Digest>> seen;
  Merger merger(folder);
  // From the newest, whose entries are those that a run would find.
  for (const Dated& file : std::views::reverse(dated_files(folder, CacheFile::pack))) {
    Indexed source(file.path);
    if (cleaning.drops_damaged) {
      source.drop_damaged_entries();
    }
    if (!source.fault.empty() && !(source.is_damaged && cleaning.drops_damaged)) {
      continue;
    }
    std::ranges::reverse(source.items);
    const std::size_t dropped = std::erase_if(source.items, [&](const Indexed::Item& item) {
      const Key key{.recipe = item.recipe, .rows = item.entry.rows, .values = item.entry.values};
      const bool is_spare = cleaning.is_needed && !is_bookkeeping(key.recipe) && !cleaning.is_needed(key);
      return key.recipe != recipe_labels() &&
             (is_spare || !seen.insert(digest_of(key.recipe, key.rows, key.values)).second);
    });
    std::ranges::reverse(source.items);
    if (const bool is_whole = dropped == 0 && !source.is_damaged; !is_whole || file.bytes < small_bytes) {
      merger.add(file, source, is_whole);
    }
  }
  merger.finish();
}

void remove_oldest(const fs::path& folder, const Cleaning& cleaning) {
  std::vector<Dated> files = dated_files(folder, CacheFile::pack);
  files.append_range(dated_files(folder, CacheFile::checkpoint));
  std::ranges::sort(files, std::greater(), &Dated::written);
  std::size_t total = 0;
  for (const Dated& file : files) {
    total += file.bytes;
    if (total > cleaning.max_bytes.value_or(total) || (cleaning.older_than && file.age() > *cleaning.older_than)) {
      fs::remove(file.path);
    }
  }
}

bool is_damaged_checkpoint(const fs::path& path) {
  try {
    return !Checkpoint::read(path);
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

std::map<std::string, Usage> survey_cache(const fs::path& folder) {
  std::map<std::string, Usage> by_label;
  std::map<Digest, Usage> by_recipe;
  std::map<Digest, std::string> labels;
  for (const Dated& file : dated_files(folder, CacheFile::pack)) {
    const Indexed source(file.path);
    if (!source.pack && fs::exists(file.path)) {
      add(by_label["(unreadable)"], one_of(file, file.bytes));
    }
    for (const auto& [recipe, entry] : source.items) {
      add(by_recipe[recipe], one_of(file, entry.size + sizeof(entry)));
      if (recipe == recipe_labels()) {
        labels[entry.rows] = source.pack->read(entry).value_or("(unnamed)");
      }
    }
  }
  for (const auto& [recipe, usage] : by_recipe) {
    add(by_label[labels.try_emplace(recipe, is_bookkeeping(recipe) ? "(bookkeeping)" : "(unnamed)").first->second],
        usage);
  }
  for (const auto& [kind, label] :
       {std::pair(CacheFile::checkpoint, "(checkpoints)"), std::pair(CacheFile::unfinished, "(unfinished)")}) {
    std::ranges::for_each(dated_files(folder, kind),
                          [&](const Dated& file) { add(by_label[label], one_of(file, file.bytes)); });
  }
  return by_label;
}

Verification verify_cache(const fs::path& folder) {
  Verification verification;
  for (const fs::path& path : files_in(folder, CacheFile::pack)) {
    Indexed source(path);
    ++verification.files;
    verification.entries += source.items.size();
    source.drop_damaged_entries();
    if (!source.fault.empty() && fs::exists(path)) {
      verification.faults[path] = source.fault;
    }
  }
  for (const fs::path& path : files_in(folder, CacheFile::checkpoint)) {
    ++verification.files;
    if (is_damaged_checkpoint(path)) {
      verification.faults[path] = "it is damaged";
    }
  }
  return verification;
}

void clean_cache(const fs::path& folder, const Cleaning& cleaning) {
  for (const Dated& file : dated_files(folder, CacheFile::unfinished)) {
    if (file.age() > abandoned_after) {
      fs::remove(file.path);
    }
  }
  for (const fs::path& path : files_in(folder, CacheFile::checkpoint)) {
    if (cleaning.drops_damaged && is_damaged_checkpoint(path)) {
      fs::remove(path);
    }
  }
  // Otherwise removing comes first, since it makes room on a full disk for merging.
  if (cleaning.is_needed && cleaning.max_bytes) {
    compact(folder, cleaning);
  }
  remove_oldest(folder, cleaning);
  compact(folder, cleaning);
}

}  // namespace morphflow
