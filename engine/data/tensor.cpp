#include "engine/data/tensor.hpp"

#include <algorithm>
#include <functional>
#include <new>
#include <stdexcept>

#include <sys/mman.h>

namespace morphflow {
namespace {

// A cache line, and the widest vector.
constexpr std::size_t alignment = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

// glibc's aligned allocation cannot reuse a block that it has just freed, and would grow the heap with every row.
std::shared_ptr<char> allocate(std::size_t bytes) {
  std::size_t room = bytes + alignment;
  const std::shared_ptr<void> block(operator new(room), [](void* start) { operator delete(start); });
  void* start = block.get();
  // A large table is otherwise faulted in page by page, which takes as long as filling it.
  void* pages = start;
  if (std::size_t length = room; bytes >= 8 * huge_page && std::align(huge_page, huge_page, pages, length) != nullptr) {
    madvise(pages, length / huge_page * huge_page, MADV_HUGEPAGE);
  }
  return {block, static_cast<char*>(std::align(alignment, bytes, start, room))};
}

}  // namespace

std::size_t size_of(Element element) {
  switch (element) {
    case Element::uint8:
      return 1;
    case Element::int32:
    case Element::float32:
      return 4;
    case Element::float64:
      return 8;
  }
  throw std::logic_error("unknown element type");
}

std::size_t element_count(const Shape& shape) { return std::ranges::fold_left(shape, 1UZ, std::multiplies()); }

Tensor::Tensor(Element element, Shape shape) : Tensor(element, std::move(shape), nullptr) {
  data_ = allocate(size_ * size_of(element));
}

Tensor::Tensor(Element element, Shape shape, std::shared_ptr<char> data)
    : element_(element), shape_(std::move(shape)), size_(element_count(shape_)), data_(std::move(data)) {}

void Tensor::keep_first(std::size_t count) {
  shape_.front() = std::min(shape_.front(), count);
  size_ = element_count(shape_);
}

bool Tensor::operator==(const Tensor& other) const {
  return element_ == other.element_ && shape_ == other.shape_ && bytes() == other.bytes();
}

void Tensor::expect(Element element) const {
  if (element != element_) {
    throw std::logic_error("a tensor was read as the wrong element type");
  }
}

}  // namespace morphflow
