#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/data/digest.hpp"
#include "engine/data/files.hpp"

namespace morphflow {

// HDF5 may be built without thread safety, so whoever calls it holds this lock.
[[nodiscard]] std::unique_lock<std::mutex> lock_hdf5();

// Where an entry of some recipe lies in a pack's data. Stored as it is, in little-endian words.
struct PackEntry {
  Digest rows{};
  Digest values{};
  Digest checksum{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

// A pack while it is in memory.
struct PackContents {
  std::map<Digest, std::vector<PackEntry>> index;
  std::string data;

  // Returns the entry with its place.
  PackEntry add(const Digest& recipe, PackEntry entry, std::string_view bytes);
};

// An immutable HDF5 file of cache entries; docs/architecture.md gives the format. Only opening it calls HDF5, so reads
// take no lock.
class Pack {
 public:
  static constexpr int format_version = 1;
  static constexpr std::string_view extension = ".pack.h5";
  // A pack is closed once it holds this much.
  static constexpr std::size_t full_bytes = std::size_t{32} << 20U;

  // Writes a pack that appears in `folder` whole or not at all, and returns its path. Throws RunError.
  static std::filesystem::path write(const std::filesystem::path& folder, const PackContents& contents);

  // The file is of another version of the format.
  class Foreign : public std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  // Throws std::system_error if the file cannot be opened, Foreign, or std::runtime_error if it is damaged.
  explicit Pack(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::vector<Digest> recipes() const;

  // Both give nothing if what they read does not match its checksum.
  [[nodiscard]] std::optional<std::vector<PackEntry>> entries_of(const Digest& recipe) const;
  [[nodiscard]] std::optional<std::string> read(const PackEntry& entry) const;

 private:
  struct Section {
    Digest recipe;
    Digest checksum;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  [[nodiscard]] std::optional<std::string> read_checked(Extent dataset, Extent part, const Digest& checksum) const;

  std::filesystem::path path_;
  Extent index_;
  Extent data_;
  std::map<Digest, Section> sections_;
  // Opened by the first read, so that packs of other experiments hold no descriptor.
  mutable std::once_flag opened_;
  mutable std::unique_ptr<const ReadOnlyFile> file_;
};

}  // namespace morphflow
