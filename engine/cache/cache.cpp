#include "engine/cache/cache.hpp"

#include <chrono>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// A pack is closed at whichever comes first. The interval is all that a kill can lose.
constexpr std::size_t pack_bytes = std::size_t{32} << 20U;
constexpr std::chrono::seconds pack_interval{3};

Digest slot_of(const Digest& rows, const Digest& values) { return values == Digest{} ? rows : digest_of(rows, values); }

// Oldest first, so that an entry that was recomputed after damage replaces the damaged one.
std::set<std::filesystem::path> packs_in(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> packs;
  std::error_code no_folder_yet;
  for (const auto& file : std::filesystem::directory_iterator(folder, no_folder_yet)) {
    if (file.path().native().ends_with(Pack::extension)) {
      packs.insert(file.path());
    }
  }
  return packs;
}

}  // namespace

Cache::Cache(std::filesystem::path folder, Warn warn) : folder_(std::move(folder)), warn_(std::move(warn)) {
  for (const std::filesystem::path& path : packs_in(folder_)) {
    try {
      stores_.push_back(std::make_unique<Store>(Store{.pack = std::make_unique<const Pack>(path)}));
    } catch (const std::runtime_error& error) {
      report_damage(path, error.what());
    }
  }
  writer_ = std::thread([this] { write_in_background(); });
}

Cache::~Cache() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  writer_.join();
}

std::optional<Digest> Cache::find(const Key& key) {
  const std::scoped_lock lock(mutex_);
  const Shelf& shelf = shelf_of(key.recipe);
  const auto found = shelf.find(slot_of(key.rows, key.values));
  return found == shelf.end() ? std::nullopt : std::optional(found->second.entry.checksum);
}

bool Cache::has_any(const Digest& recipe) {
  const std::scoped_lock lock(mutex_);
  return !shelf_of(recipe).empty();
}

std::optional<std::string> Cache::get(const Key& key) {
  const Digest slot = slot_of(key.rows, key.values);
  std::unique_lock lock(mutex_);
  Shelf& shelf = shelf_of(key.recipe);
  const auto found = shelf.find(slot);
  if (found == shelf.end()) {
    return std::nullopt;
  }
  const auto [store, entry] = found->second;
  if (store->pending) {
    return store->pending->data.substr(entry.offset, entry.size);
  }
  lock.unlock();
  std::optional<std::string> bytes = store->pack->read(entry);
  if (!bytes) {
    lock.lock();
    shelf.erase(slot);
    report_damage(store->pack->path(), "an entry is damaged or gone");
  }
  return bytes;
}

Digest Cache::put(const Key& key, std::string_view bytes) {
  const Digest checksum = Digest::of(bytes);
  std::unique_lock lock(mutex_);
  changed_.wait(lock,
                [&] { return write_error_ || filling_ == nullptr || filling_->pending->data.size() < pack_bytes; });
  if (write_error_) {
    std::rethrow_exception(write_error_);
  }
  if (filling_ == nullptr) {
    filling_ = stores_.emplace_back(std::make_unique<Store>(Store{.pending = std::make_unique<PackContents>()})).get();
    // Growing would copy it all, and pages that are never touched cost nothing.
    filling_->pending->data.reserve(2 * pack_bytes);
  }
  PackContents& contents = *filling_->pending;
  const PackEntry entry{.rows = key.rows,
                        .values = key.values,
                        .checksum = checksum,
                        .offset = contents.data.size(),
                        .size = bytes.size()};
  contents.data += bytes;
  contents.index[key.recipe].push_back(entry);
  shelf_of(key.recipe)[slot_of(key.rows, key.values)] = {.store = filling_, .entry = entry};
  if (contents.data.size() >= pack_bytes) {
    hurry_ = true;
    changed_.notify_all();
  }
  return checksum;
}

void Cache::flush() {
  std::unique_lock lock(mutex_);
  hurry_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return write_error_ || (filling_ == nullptr && !writing_); });
  if (write_error_) {
    std::rethrow_exception(write_error_);
  }
}

// A recipe's index is read when it is first asked for, so a cache full of other work costs next to nothing.
void Cache::make_folder() const {
  std::error_code reported_by_write;
  if (std::filesystem::create_directories(folder_, reported_by_write)) {
    std::filesystem::permissions(folder_, std::filesystem::perms::owner_all);
  }
}

Cache::Shelf& Cache::shelf_of(const Digest& recipe) {
  const auto [found, is_new] = shelves_.try_emplace(recipe);
  Shelf& shelf = found->second;
  if (!is_new) {
    return shelf;
  }
  for (const auto& store : stores_) {
    if (!store->pack) {
      continue;
    }
    const auto entries = store->pack->entries_of(recipe);
    if (!entries) {
      report_damage(store->pack->path(), "its index is damaged or gone");
      continue;
    }
    for (const PackEntry& entry : *entries) {
      shelf[slot_of(entry.rows, entry.values)] = {.store = store.get(), .entry = entry};
    }
  }
  return shelf;
}

void Cache::report_damage(const std::filesystem::path& pack, std::string_view what) {
  if (damaged_.insert(pack).second) {
    warn_(fmt::format("cache file {}: {}; what is needed from it will be recomputed", pack.string(), what));
  }
}

void Cache::write_in_background() {
  std::unique_lock lock(mutex_);
  while (!write_error_ && (!closing_ || filling_ != nullptr)) {
    changed_.wait_for(lock, pack_interval, [&] { return hurry_ || closing_; });
    hurry_ = false;
    if (filling_ != nullptr) {
      write(*std::exchange(filling_, nullptr), lock);
    }
  }
}

void Cache::write(Store& store, std::unique_lock<std::mutex>& lock) {
  writing_ = true;
  lock.unlock();
  changed_.notify_all();
  try {
    make_folder();
    auto pack = std::make_unique<const Pack>(Pack::write(folder_, *store.pending));
    lock.lock();
    store = {.pack = std::move(pack)};
  } catch (const std::exception&) {
    lock.lock();
    write_error_ = std::current_exception();
  }
  writing_ = false;
  changed_.notify_all();
}

}  // namespace morphflow
