#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace morphflow {

// A 128-bit content hash (XXH3). It names rows, recipes and values, and is the checksum of what is stored.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  static Digest of(std::string_view bytes);
  // That of the pieces end to end.
  static Digest of(std::span<const std::string_view> pieces);

  [[nodiscard]] std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

// Hashes a sequence of parts. Text is framed by its length, so ("ab", "c") and ("a", "bc") differ.
class Hasher {
 public:
  Hasher& add(std::string_view text);
  Hasher& add(std::uint64_t number);
  Hasher& add(const Digest& digest) { return add(digest.high).add(digest.low); }
  [[nodiscard]] Digest digest() const { return Digest::of(parts_); }

 private:
  std::string parts_;
};

template <class... Parts>
Digest digest_of(const Parts&... parts) {
  Hasher hasher;
  (hasher.add(parts), ...);
  return hasher.digest();
}

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace morphflow

template <>
struct std::hash<morphflow::Digest> {
  std::size_t operator()(const morphflow::Digest& digest) const noexcept { return digest.low; }
};
