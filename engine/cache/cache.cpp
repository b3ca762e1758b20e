#include "engine/cache/cache.hpp"

#include <chrono>
#include <ranges>

#include "engine/cache/bookkeeping.hpp"
#include "engine/cache/folder.hpp"
#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// A pack is closed after this long, if it is not full sooner. That is all that a kill can lose.
constexpr std::chrono::seconds pack_interval{3};

// Both digests are uniform and independent, so mixing their words is as good as hashing them.
Digest slot_of(const Digest& rows, const Digest& values) {
  return {.high = rows.high + values.low, .low = rows.low ^ values.high};
}

bool is_missing(const std::filesystem::path& path) {
  std::error_code counts_as_missing;
  return !std::filesystem::exists(path, counts_as_missing);
}

std::unique_ptr<const Pack> open_unless_missing(const std::filesystem::path& path) {
  try {
    return std::make_unique<const Pack>(path);
  } catch (const std::runtime_error&) {
    if (!is_missing(path)) {
      throw;
    }
    return nullptr;
  }
}

}  // namespace

Cache::Cache(std::filesystem::path folder, Warn warn) : folder_(std::move(folder)), warn_(std::move(warn)) {
  open_new_packs();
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
  return found == shelf.end() ? std::nullopt : std::optional(found->second.checksum);
}

bool Cache::has_any(const Digest& recipe) {
  const std::scoped_lock lock(mutex_);
  return !shelf_of(recipe).empty();
}

std::optional<std::string> Cache::get(const Key& key) {
  const Digest slot = slot_of(key.rows, key.values);
  std::unique_lock lock(mutex_);
  Shelf& shelf = shelf_of(key.recipe);
  for (auto found = shelf.find(slot); found != shelf.end(); found = shelf.find(slot)) {
    const auto [store, checksum, offset, size] = found->second;
    if (store->pending) {
      return store->pending->data.substr(offset, size);
    }
    lock.unlock();
    if (auto bytes = store->pack->read({.checksum = checksum, .offset = offset, .size = size})) {
      return bytes;
    }
    lock.lock();
    const bool is_gone = follow_if_gone(*store);
    if (const auto still = shelf.find(slot); still != shelf.end() && still->second.store == store) {
      shelf.erase(still);
      report_damage(store->pack->path(), is_gone ? "it has been deleted" : "an entry is damaged");
    }
  }
  return std::nullopt;
}

Digest Cache::put(const Key& key, std::string_view bytes) {
  const Digest checksum = Digest::of(bytes);
  std::unique_lock lock(mutex_);
  changed_.wait(
      lock, [&] { return write_error_ || filling_ == nullptr || filling_->pending->data.size() < Pack::full_bytes; });
  if (write_error_) {
    std::rethrow_exception(write_error_);
  }
  Shelf& shelf = shelf_of(key.recipe);
  if (filling_ == nullptr) {
    filling_ = stores_.emplace_back(std::make_unique<Store>(Store{.pending = std::make_unique<PackContents>()})).get();
    // Growing would copy it all, and pages that are never touched cost nothing.
    filling_->pending->data.reserve(2 * Pack::full_bytes);
  }
  PackContents& contents = *filling_->pending;
  if (const auto label = labels_.find(key.recipe); label != labels_.end() && !contents.index.contains(key.recipe)) {
    contents.add(recipe_labels(), {.rows = key.recipe, .checksum = Digest::of(label->second)}, label->second);
  }
  const PackEntry entry =
      contents.add(key.recipe, {.rows = key.rows, .values = key.values, .checksum = checksum}, bytes);
  shelf[slot_of(key.rows, key.values)] = {
      .store = filling_, .checksum = checksum, .offset = entry.offset, .size = entry.size};
  if (contents.data.size() >= Pack::full_bytes) {
    hurry_ = true;
    changed_.notify_all();
  }
  return checksum;
}

void Cache::label(const Digest& recipe, std::string text) {
  const std::scoped_lock lock(mutex_);
  labels_[recipe] = std::move(text);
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

// Oldest first, so that an entry that was recomputed after damage replaces the damaged one.
void Cache::open_new_packs() {
  // Packs that are merged meanwhile vanish only after their successor has appeared.
  for (bool has_missed = true; std::exchange(has_missed, false);) {
    for (const std::filesystem::path& path : files_in(folder_, CacheFile::pack)) {
      try {
        if (!seen_.insert(path).second) {
          continue;
        }
        if (auto pack = open_unless_missing(path)) {
          stores_.push_back(std::make_unique<Store>(Store{.pack = std::move(pack)}));
        } else {
          has_missed = true;
        }
      } catch (const std::runtime_error& error) {
        report_damage(path, error.what());
      }
    }
  }
}

// A recipe's index is read when it is first asked for, so a cache full of other work costs next to nothing.
Cache::Shelf& Cache::shelf_of(const Digest& recipe) {
  const auto [found, is_new] = shelves_.try_emplace(recipe);
  Shelf& shelf = found->second;
  // The list grows if a pack turns out to have been merged into a new one.
  for (std::size_t i = 0; is_new && i < stores_.size(); ++i) {
    Store& store = *stores_[i];
    if (!store.pack) {
      continue;
    }
    if (const auto entries = store.pack->entries_of(recipe)) {
      shelf.reserve(shelf.size() + entries->size());
      for (const auto& [rows, values, checksum, offset, size] : *entries) {
        shelf[slot_of(rows, values)] = {.store = &store, .checksum = checksum, .offset = offset, .size = size};
      }
    } else if (!follow_if_gone(store)) {
      report_damage(store.pack->path(), "its index is damaged");
    }
  }
  return shelf;
}

bool Cache::follow_if_gone(Store& store) {
  if (store.is_gone || !is_missing(store.pack->path())) {
    return store.is_gone;
  }
  store.is_gone = true;
  const std::size_t known = stores_.size();
  open_new_packs();
  for (const auto& heir : stores_ | std::views::drop(known)) {
    for (auto& [recipe, shelf] : shelves_) {
      for (const auto& [rows, values, checksum, offset, size] :
           heir->pack->entries_of(recipe).value_or(std::vector<PackEntry>())) {
        // Another outcome of a fit must not take the place of the one that this run has used.
        if (const auto old = shelf.find(slot_of(rows, values));
            old != shelf.end() && old->second.checksum == checksum) {
          old->second = {.store = heir.get(), .checksum = checksum, .offset = offset, .size = size};
        }
      }
    }
  }
  return true;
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
    const std::filesystem::path path = Pack::write(folder_, *store.pending);
    std::unique_ptr<const Pack> pack = open_unless_missing(path);
    lock.lock();
    seen_.insert(path);
    // One that has been cleaned away already is served from memory.
    if (pack) {
      store = {.pack = std::move(pack)};
    }
  } catch (const std::exception&) {
    lock.lock();
    write_error_ = std::current_exception();
  }
  writing_ = false;
  changed_.notify_all();
}

}  // namespace morphflow
