#include "engine/data/files.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <random>
#include <system_error>

#include <boost/locale/utf.hpp>
#include <fcntl.h>
#include <unistd.h>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

std::system_error last_error() { return {errno, std::generic_category()}; }

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::size_t size = std::filesystem::file_size(path);
  if (size > max_bytes) {
    throw std::system_error(std::make_error_code(std::errc::file_too_large));
  }
  return ReadOnlyFile(path).read(0, size);
}

std::string read_text(const std::filesystem::path& path, std::size_t max_bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  try {
    namespace utf = boost::locale::utf;
    std::string text = read_file(path, max_bytes);
    for (auto next = text.cbegin(); next != text.cend();) {
      if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.cend()))) {
        throw InputError("{} is not UTF-8 text; save it as UTF-8", path.string());
      }
    }
    text.erase(0, text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    return text;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_too_large) {
      throw InputError("{} is larger than the limit of {} MiB", path.string(), max_bytes >> 20U);
    }
    throw InputError("cannot read {}: {}", path.string(), error.code().message());
  }
}

TextFile::TextFile(std::filesystem::path path) : path_(std::move(path)) {
  std::filesystem::create_directories(std::filesystem::absolute(path_).parent_path());
  stream_.open(path_, std::ios::binary);
}

void TextFile::close() {
  stream_.close();
  if (!stream_) {
    throw RunError("cannot write {}: {}", path_.string(), last_error().code().message());
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  TextFile file(path);
  file.add(bytes);
  file.close();
}

void write_private_file(const std::filesystem::path& path, std::string_view bytes) {
  using enum std::filesystem::perms;
  TextFile file(path);
  if (std::filesystem::is_regular_file(path)) {
    std::filesystem::permissions(path, owner_read | owner_write);
  }
  file.add(bytes);
  file.close();
}

std::string unique_name() {
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return fmt::format("{:016x}-{}-{}-{:08x}", now, host.data(), getpid(), std::random_device()());
}

bool is_unique_name(std::string_view name) {
  constexpr std::string_view hex = "0123456789abcdef";
  constexpr std::size_t time_length = 16;
  constexpr std::size_t random_length = 8;
  return name.size() > time_length + random_length + 2 && name.find_first_not_of(hex) == time_length &&
         name[time_length] == '-' && name.find_last_not_of(hex) == name.size() - random_length - 1 &&
         name[name.size() - random_length - 1] == '-';
}

bool Unfinished::is_called(std::string_view name) {
  constexpr std::string_view extension = ".part";
  return name.starts_with('.') && name.ends_with(extension) &&
         is_unique_name(name.substr(1, name.size() - 1 - extension.size()));
}

Unfinished::~Unfinished() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Unfinished::finish(const std::filesystem::path& final_path) const {
  ReadOnlyFile(path_).sync();
  std::filesystem::rename(path_, final_path);
}

ReadOnlyFile::ReadOnlyFile(const std::filesystem::path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) {
    throw last_error();
  }
}

ReadOnlyFile::~ReadOnlyFile() { close(descriptor_); }

std::string ReadOnlyFile::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count = pread(descriptor_, bytes.data() + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) {
      break;
    }
    if (count > 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      throw last_error();
    }
  }
  bytes.resize(done);
  return bytes;
}

void ReadOnlyFile::sync() const {
  if (fsync(descriptor_) != 0) {
    throw last_error();
  }
}

}  // namespace morphflow
