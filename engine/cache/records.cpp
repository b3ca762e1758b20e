#include "engine/cache/records.hpp"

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
    bytes_ += tensor.bytes();
  }

  void failure(const Failure& failure) {
    digest(failure.column);
    text(failure.reason);
  }

  std::string finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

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
  return out.finish();
}

Cell decode_cell(std::string_view bytes) {
  Decoder in(bytes);
  if (in.number() != 0) {
    return {.failure = std::make_shared<const Failure>(in.failure())};
  }
  return {.tensor = in.tensor()};
}

std::string encode(const FitRecord& record) {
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
  return out.finish();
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
