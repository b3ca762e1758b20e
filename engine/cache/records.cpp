#include "engine/cache/records.hpp"

#include <numeric>

#include "engine/data/value.hpp"

namespace morphflow {
namespace {

class Encoder {
 public:
  void number(std::uint64_t number) { bytes_ += bytes_of(std::span(&number, 1)); }

  void text(std::string_view text) {
    number(text.size());
    bytes_ += text;
  }

  void digest(const Digest& digest) {
    number(digest.high);
    number(digest.low);
  }

  void tensor(const Tensor& tensor) {
    number(static_cast<std::uint64_t>(tensor.element()));
    number(tensor.shape().size());
    bytes_ += bytes_of(std::span(tensor.shape()));
    arrays_.emplace_back(bytes_.size(), tensor.bytes());
  }

  void failure(const Failure& failure) {
    digest(failure.column);
    text(failure.reason);
  }

  // They point into this and into the tensors.
  [[nodiscard]] std::vector<std::string_view> pieces() const {
    std::vector<std::string_view> pieces;
    const std::string_view bytes = bytes_;
    std::size_t done = 0;
    for (const auto& [place, array] : arrays_) {
      pieces.insert(pieces.end(), {bytes.substr(done, place - done), array});
      done = place;
    }
    pieces.push_back(bytes.substr(done));
    return pieces;
  }

 private:
  // All but the tensors' elements, and where each tensor's belong in it.
  std::string bytes_;
  std::vector<std::pair<std::size_t, std::string_view>> arrays_;
};

std::string joined(std::span<const std::string_view> pieces) {
  std::string bytes;
  bytes.reserve(std::transform_reduce(pieces.begin(), pieces.end(), 0UZ, std::plus(), std::ranges::size));
  std::ranges::for_each(pieces, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t number = 0;
    std::ranges::copy(take(sizeof number), reinterpret_cast<char*>(&number));
    return number;
  }

  std::string text() { return std::string(take(number())); }

  Digest digest() { return {.high = number(), .low = number()}; }

  Tensor tensor() {
    const auto element = static_cast<Element>(number());
    Shape shape(number());
    std::ranges::generate(shape, [&] { return number(); });
    Tensor tensor(element, std::move(shape));
    std::ranges::copy(take(tensor.bytes().size()), tensor.bytes().begin());
    return tensor;
  }

  Failure failure() { return {.column = digest(), .reason = text()}; }

 private:
  std::string_view take(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).substr(0, size); }

  std::string_view rest_;
};

}  // namespace

std::string encode(const Cell& cell) {
  Encoder out;
  out.number(cell.failure ? 1 : 0);
  if (cell.failure) {
    out.failure(*cell.failure);
  } else {
    out.tensor(cell.tensor);
  }
  return joined(out.pieces());
}

Cell decode_cell(std::string_view bytes) {
  Decoder in(bytes);
  if (in.number() != 0) {
    return {.failure = std::make_shared<const Failure>(in.failure())};
  }
  return {.tensor = in.tensor()};
}

std::string encode(const FitRecord& record) {
  std::string bytes;
  encode(record, [&](std::span<const std::string_view> pieces) { bytes = joined(pieces); });
  return bytes;
}

void encode(const FitRecord& record, const std::function<void(std::span<const std::string_view> pieces)>& use) {
  Encoder out;
  const Value& value = *record.value;
  out.text(value.type);
  out.number(static_cast<std::uint64_t>(value.version));
  out.text(value.details.dump());
  out.number(value.arrays.size());
  for (const auto& [name, array] : value.arrays) {
    out.text(name);
    out.tensor(array);
  }
  out.number(record.lost.size());
  for (const auto& [address, failure] : record.lost) {
    out.digest(address);
    out.failure(failure);
  }
  use(out.pieces());
}

FitRecord decode_fit(std::string_view bytes) {
  Decoder in(bytes);
  Value value{.type = in.text(), .version = static_cast<int>(in.number())};
  value.details = nlohmann::json::parse(in.text());
  for (std::uint64_t left = in.number(); left > 0; --left) {
    std::string name = in.text();
    value.arrays.emplace(std::move(name), in.tensor());
  }
  std::vector<LostRow> lost(in.number());
  std::ranges::generate(lost, [&] { return LostRow{.address = in.digest(), .failure = in.failure()}; });
  return {.value = std::make_shared<const Value>(std::move(value)), .lost = std::move(lost)};
}

}  // namespace morphflow
