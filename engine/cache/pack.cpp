#include "engine/cache/pack.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <ranges>
#include <system_error>

#include <hdf5.h>

#include "engine/cache/folder.hpp"
#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

static_assert(std::endian::native == std::endian::little, "packs store little-endian words");

constexpr std::size_t small_entry_bytes = 64;
constexpr std::size_t window_bytes = 4096;

struct Hdf5Failure : std::runtime_error {
  Hdf5Failure() : std::runtime_error("it is not a whole HDF5 pack") {}

  // Taken now, since tidying up changes it.
  std::error_code cause{errno, std::generic_category()};
};

template <class Status>
Status checked(Status status) {
  if (status < 0) {
    throw Hdf5Failure();
  }
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ != H5I_INVALID_HID) {
      H5Idec_ref(id_);
    }
  }

  [[nodiscard]] hid_t id() const { return id_; }
  // A write that failed may show only here.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

// Packs never change, so they need no file locks, which some cluster file systems refuse. From format 1.10 on, HDF5
// checksums its own structures. Its sieve buffer would put off a small write until the dataset is closed, and a dataset
// whose close fails is freed but stays listed as open, so that closing the file crashes.
void configure(const Handle& access) {
  checked(H5Pset_sieve_buf_size(access.id(), 0));
  checked(H5Pset_file_locking(access.id(), false, true));
  checked(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V110, H5F_LIBVER_V110));
}

void write_bytes(const Handle& file, const char* name, std::string_view bytes) {
  const hsize_t size = bytes.size();
  const Handle space(H5Screate_simple(1, &size, nullptr));
  Handle dataset(H5Dcreate2(file.id(), name, H5T_STD_U8LE, space.id(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Dwrite(dataset.id(), H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()));
  dataset.close();
}

void write_version(const Handle& file) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle version(H5Acreate2(file.id(), "format_version", H5T_STD_I32LE, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(version.id(), H5T_NATIVE_INT, &Pack::format_version));
}

int read_version(const Handle& file) {
  const Handle attribute(H5Aopen(file.id(), "format_version", H5P_DEFAULT));
  const Handle space(H5Aget_space(attribute.id()));
  int version = 0;
  if (H5Sget_simple_extent_npoints(space.id()) == 1) {
    checked(H5Aread(attribute.id(), H5T_NATIVE_INT, &version));
  }
  return version;
}

template <class Record>
std::vector<Record> records_in(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  std::copy_n(bytes.data(), records.size() * sizeof(Record), reinterpret_cast<char*>(records.data()));
  return records;
}

// Scores and digests are asked for in about the order in which they were written, so one read serves many. The bytes
// may be stale or of another file at the same address, which their checksum shows.
std::string_view read_ahead(const ReadOnlyFile& file, std::size_t offset, std::size_t size) {
  struct Window {
    const ReadOnlyFile* file = nullptr;
    std::size_t start = 0;
    std::string bytes{};
  };
  thread_local Window window;
  if (window.file != &file || offset < window.start || offset + size > window.start + window.bytes.size()) {
    window = {.file = &file, .start = offset, .bytes = file.read(offset, window_bytes)};
  }
  return std::string_view(window.bytes).substr(offset - window.start, size);
}

}  // namespace

std::unique_lock<std::mutex> lock_hdf5() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  // At exit HDF5 would close again a file whose close failed, and crash.
  static const herr_t no_cleanup [[maybe_unused]] = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

PackEntry PackContents::add(const Digest& recipe, PackEntry entry, std::string_view bytes) {
  entry.offset = data.size();
  entry.size = bytes.size();
  data += bytes;
  return index[recipe].emplace_back(entry);
}

std::filesystem::path Pack::write(const std::filesystem::path& folder, const PackContents& contents) {
  std::string index;
  std::vector<Section> sections;
  for (const auto& [recipe, entries] : contents.index) {
    const std::string_view bytes = bytes_of(std::span(entries));
    sections.push_back({.recipe = recipe, .checksum = Digest::of(bytes), .offset = index.size(), .size = bytes.size()});
    index += bytes;
  }
  std::filesystem::path path = folder / (unique_name() + std::string(extension));
  const auto cannot_write = [&](std::error_code cause) {
    return RunError("cannot write to the cache in {}: {}", folder.string(), cause.message());
  };
  try {
    make_cache_folder(folder);
    const Unfinished unfinished(folder);
    {
      const auto lock = lock_hdf5();
      const Handle access(H5Pcreate(H5P_FILE_ACCESS));
      configure(access);
      Handle file(H5Fcreate(unfinished.path().c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id()));
      restrict_access(unfinished.path());
      write_version(file);
      write_bytes(file, "recipes", bytes_of(std::span(sections)));
      write_bytes(file, "index", index);
      write_bytes(file, "data", contents.data);
      file.close();
    }
    unfinished.finish(path);
  } catch (const Hdf5Failure& failure) {
    throw cannot_write(failure.cause);
  } catch (const std::system_error& error) {
    throw cannot_write(error.code());
  }
  return path;
}

Pack::Pack(std::filesystem::path path) : path_(std::move(path)) {
  const ReadOnlyFile bytes(path_);
  Extent recipes;
  {
    const auto lock = lock_hdf5();
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    configure(access);
    const Handle file(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access.id()));
    if (const int version = read_version(file); version != format_version) {
      throw Foreign(fmt::format("it has format version {}, not {}", version, format_version));
    }
    const auto extent_of = [&](const char* name) {
      const Handle dataset(H5Dopen2(file.id(), name, H5P_DEFAULT));
      return Extent{.offset = H5Dget_offset(dataset.id()), .size = H5Dget_storage_size(dataset.id())};
    };
    recipes = extent_of("recipes");
    index_ = extent_of("index");
    data_ = extent_of("data");
  }
  for (const Section& section : records_in<Section>(bytes.read(recipes.offset, recipes.size))) {
    sections_[section.recipe] = section;
  }
}

std::vector<Digest> Pack::recipes() const { return {std::from_range, std::views::keys(sections_)}; }

std::optional<std::vector<PackEntry>> Pack::entries_of(const Digest& recipe) const {
  const auto found = sections_.find(recipe);
  if (found == sections_.end()) {
    return std::vector<PackEntry>();
  }
  const Section& section = found->second;
  const auto bytes = read_checked(index_, {.offset = section.offset, .size = section.size}, section.checksum);
  return bytes ? std::optional(records_in<PackEntry>(*bytes)) : std::nullopt;
}

std::optional<std::string> Pack::read(const PackEntry& entry) const {
  return read_checked(data_, {.offset = entry.offset, .size = entry.size}, entry.checksum);
}

std::optional<std::string> Pack::read_checked(Extent dataset, Extent part, const Digest& checksum) const {
  if (part.offset > dataset.size || part.size > dataset.size - part.offset) {
    return std::nullopt;
  }
  try {
    std::call_once(opened_, [this] { file_ = std::make_unique<const ReadOnlyFile>(path_); });
    const std::size_t offset = dataset.offset + part.offset;
    if (part.size <= small_entry_bytes) {
      if (const std::string_view bytes = read_ahead(*file_, offset, part.size); Digest::of(bytes) == checksum) {
        return std::string(bytes);
      }
    }
    std::string bytes = file_->read(offset, part.size);
    return Digest::of(bytes) == checksum ? std::optional(std::move(bytes)) : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace morphflow
