#pragma once

#include <condition_variable>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/cache/pack.hpp"

namespace morphflow {

struct Key {
  Digest recipe{};
  // One row's address, or the digest of all the addresses behind a fit.
  Digest rows{};
  // The digest of every value that was used. A fit may come out otherwise on another machine under the same key, and
  // what was made with one outcome must not be served for the other.
  Digest values{};

  auto operator<=>(const Key&) const = default;
};

// A content-keyed store in a folder of immutable packs, which any number of processes and hosts may share. It sees the
// entries that were there when it was opened, also if they are moved to other packs, and its own at once. All members
// are thread-safe.
class Cache {
 public:
  using Warn = std::function<void(const std::string&)>;

  // `warn` hears once of each damaged pack. The folder is made by the first write.
  Cache(std::filesystem::path folder, Warn warn);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  // Saves what is pending, but cannot report a failure: call flush() for that.
  ~Cache();

  // The digest of the entry's bytes, by the index alone.
  std::optional<Digest> find(const Key& key);
  bool has_any(const Digest& recipe);
  // A damaged entry is reported, forgotten, and a miss.
  std::optional<std::string> get(const Key& key);
  // Returns the digest of the bytes. Waits while the disk is behind, and throws RunError once a write has failed.
  Digest put(const Key& key, std::string_view bytes);
  // Tells whoever lists the cache what makes this recipe's entries.
  void label(const Digest& recipe, std::string text);
  // Returns when every entry is on disk. Throws RunError.
  void flush();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  void warn(const std::string& warning) const { warn_(warning); }

 private:
  // A pack, which is in memory until it has been written.
  struct Store {
    std::unique_ptr<PackContents> pending{};
    std::unique_ptr<const Pack> pack{};
    bool is_gone = false;
  };
  struct Place {
    Store* store = nullptr;
    Digest checksum;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  using Shelf = boost::unordered_flat_map<Digest, Place, std::hash<Digest>>;

  void open_new_packs();
  Shelf& shelf_of(const Digest& recipe);
  // Returns false if the pack is still there.
  bool follow_if_gone(Store& store);
  void report_damage(const std::filesystem::path& pack, std::string_view what);
  void write_in_background();
  void write(Store& store, std::unique_lock<std::mutex>& lock);

  std::filesystem::path folder_;
  Warn warn_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::unique_ptr<Store>> stores_;
  std::unordered_map<Digest, Shelf> shelves_;
  std::unordered_map<Digest, std::string> labels_;
  std::set<std::string> seen_;
  std::set<std::filesystem::path> damaged_;
  Store* filling_ = nullptr;
  bool writing_ = false;
  bool hurry_ = false;
  bool closing_ = false;
  std::exception_ptr write_error_;
  std::thread writer_;
};

}  // namespace morphflow
