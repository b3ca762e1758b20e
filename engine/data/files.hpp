#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace morphflow {

// The whole of a regular file. Throws std::system_error, whose code is `file_too_large` past `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// A UTF-8 file that the user wrote, without its byte-order mark. Throws InputError.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

// A file that is written piece by piece. Its folders are made as needed.
class TextFile {
 public:
  explicit TextFile(std::filesystem::path path);

  void add(std::string_view text) { stream_ << text; }
  // Throws RunError if any byte may not have arrived.
  void close();

 private:
  std::filesystem::path path_;
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Only its owner can read it.
void write_private_file(const std::filesystem::path& path, std::string_view bytes);

// A name that no other host, process or call will choose. Later names sort after earlier ones.
std::string unique_name();
bool is_unique_name(std::string_view name);

// A file or folder that is being made. It is deleted unless it is given its final name, so that nobody ever finds
// half of it there.
class Unfinished {
 public:
  explicit Unfinished(const std::filesystem::path& folder) : path_(folder / ("." + unique_name() + ".part")) {}
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;
  ~Unfinished();

  // Whether this is the name of one, which a process that was killed may have left.
  static bool is_called(std::string_view name);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Syncs the file to disk and renames it.
  void finish(const std::filesystem::path& final_path) const;

 private:
  std::filesystem::path path_;
};

// An open file, for reads that any number of threads may make at once. Throws std::system_error.
class ReadOnlyFile {
 public:
  explicit ReadOnlyFile(const std::filesystem::path& path);
  ReadOnlyFile(const ReadOnlyFile&) = delete;
  ReadOnlyFile& operator=(const ReadOnlyFile&) = delete;
  ~ReadOnlyFile();

  // Fewer than `size` bytes where the file ends first.
  [[nodiscard]] std::string read(std::size_t offset, std::size_t size) const;
  void sync() const;

 private:
  int descriptor_;
};

}  // namespace morphflow
