#include "nodes/neural/module/recycler.hpp"

#include <map>
#include <mutex>

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <c10/core/impl/alloc_cpu.h>

namespace morphflow::neural {
namespace {

constexpr std::size_t least_kept = std::size_t{1} << 18U;

class Recycler final : public c10::Allocator {
 public:
  // It is never destroyed, since tensors may outlive any other static.
  static Recycler& installed() {
    static auto* const recycler = [] {
      auto* made = new Recycler;
      c10::SetCPUAllocator(made);
      return made;
    }();
    return *recycler;
  }

  c10::DataPtr allocate(std::size_t size) override {
    void* block = size < least_kept ? nullptr : reuse(size);
    if (block == nullptr) {
      auto* header = new (c10::alloc_cpu(sizeof(Header) + size)) Header{size};
      block = header + 1;
    }
    return {block, block, take_back, c10::DeviceType::CPU};
  }

  [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return take_back; }

  void copy_data(void* to, const void* from, std::size_t size) const override { default_copy_data(to, from, size); }

  void count_users(int change) {
    const std::scoped_lock lock(mutex_);
    users_ += change;
    discard_if_unused();
  }

 private:
  struct alignas(c10::gAlignment) Header {
    std::size_t size;
  };

  // Batches differ a little in size, so a block serves any request of two thirds of its size or more. One that is a
  // little too small gives way to the new one.
  void* reuse(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    const auto fitting = idle_.lower_bound(size);
    if (fitting != idle_.end() && fitting->first <= size + size / 2) {
      return idle_.extract(fitting).mapped() + 1;
    }
    if (fitting != idle_.begin() && std::prev(fitting)->first >= size - size / 3) {
      c10::free_cpu(idle_.extract(std::prev(fitting)).mapped());
    }
    return nullptr;
  }

  static void take_back(void* block) {
    if (block == nullptr) {
      return;
    }
    Header* header = static_cast<Header*>(block) - 1;
    if (header->size < least_kept) {
      c10::free_cpu(header);
      return;
    }
    Recycler& self = installed();
    const std::scoped_lock lock(self.mutex_);
    self.idle_.emplace(header->size, header);
    self.discard_if_unused();
  }

  void discard_if_unused() {
    while (users_ == 0 && !idle_.empty()) {
      c10::free_cpu(idle_.extract(idle_.begin()).mapped());
    }
  }

  std::mutex mutex_;
  std::multimap<std::size_t, Header*> idle_;
  int users_ = 0;
};

}  // namespace

Recycling::Recycling() { Recycler::installed().count_users(1); }
Recycling::~Recycling() { Recycler::installed().count_users(-1); }

}  // namespace morphflow::neural
