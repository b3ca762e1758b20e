#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace morphflow {

// The numbers are stored in the cache.
enum class Element : std::uint8_t { uint8 = 1, int32 = 2, float32 = 3, float64 = 4 };

std::size_t size_of(Element element);

template <class T>
constexpr Element element_of() {
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    return Element::uint8;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return Element::int32;
  } else if constexpr (std::is_same_v<T, float>) {
    return Element::float32;
  } else {
    static_assert(std::is_same_v<T, double>, "a tensor holds uint8, int32, float or double");
    return Element::float64;
  }
}

using Shape = std::vector<std::size_t>;

std::size_t element_count(const Shape& shape);

// A dense row-major array. Copies share their elements: whoever makes a tensor fills it, and after that it is only
// read.
class Tensor {
 public:
  Tensor() = default;
  // The elements start undefined.
  Tensor(Element element, Shape shape);

  template <class T>
  static Tensor of(Shape shape) {
    return {element_of<T>(), std::move(shape)};
  }

  // Shares values that are filled already.
  template <class T>
  static Tensor sharing(Shape shape, const std::shared_ptr<const T>& values) {
    return {
        element_of<T>(), std::move(shape), {values, const_cast<char*>(reinterpret_cast<const char*>(values.get()))}};
  }

  template <std::ranges::sized_range Range>
  static Tensor from(const Range& values) {
    using T = std::ranges::range_value_t<Range>;
    Tensor tensor = of<T>({std::ranges::size(values)});
    std::ranges::copy(values, tensor.values<T>().begin());
    return tensor;
  }

  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] std::span<char> bytes() { return {data_.get(), size_ * size_of(element_)}; }
  [[nodiscard]] std::string_view bytes() const { return {data_.get(), size_ * size_of(element_)}; }

  // Both throw std::logic_error if T is not the element type.
  template <class T>
  [[nodiscard]] std::span<T> values() {
    expect(element_of<T>());
    return {reinterpret_cast<T*>(data_.get()), size_};
  }
  template <class T>
  [[nodiscard]] std::span<const T> values() const {
    expect(element_of<T>());
    return {reinterpret_cast<const T*>(data_.get()), size_};
  }

  template <class T>
  [[nodiscard]] std::vector<T> to_vector() const {
    const auto all = values<T>();
    return {std::from_range, all};
  }

  // The elements at one index of the first dimension: a band of planes, a row of a table.
  template <class T>
  [[nodiscard]] std::span<const T> slice(std::size_t index) const {
    const std::size_t length = size_ / shape_.front();
    return values<T>().subspan(index * length, length);
  }

  // Drops all but the first `count` indices of the first dimension.
  void keep_first(std::size_t count);

  bool operator==(const Tensor& other) const;

 private:
  Tensor(Element element, Shape shape, std::shared_ptr<char> data);

  void expect(Element element) const;

  Element element_ = Element::uint8;
  Shape shape_;
  std::size_t size_ = 0;
  std::shared_ptr<char> data_;
};

}  // namespace morphflow
