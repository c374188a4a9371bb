#include "robustness/sealed_memory.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>
#include <utility>

namespace paraxis::test::robustness {

constexpr int nan_byte = 0xFF;

sealed_memory::sealed_memory(std::function<bool()> is_short)
    : is_short_(std::move(is_short)),
      start_(static_cast<std::byte*>(
          mmap(nullptr, capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

sealed_memory::~sealed_memory() {
  munmap(start_, capacity);
}

detail::allocation sealed_memory::allocate(double bytes) {
  const std::lock_guard lock(mutex_);
  constexpr std::size_t alignment = 64;
  if (is_short_() || bytes + alignment > spare_bytes()) throw out_of_memory(bytes, "sealed");
  const std::size_t size = (static_cast<std::size_t>(bytes) / alignment + 1) * alignment;
  std::byte* block = start_ + (capacity - static_cast<std::size_t>(spare_bytes()));
  block_sizes_[block] = size;
  const key open(*this);
  std::memset(block, nan_byte, size);
  const auto give_back = [](void* released, void* owner) {
    static_cast<sealed_memory*>(owner)->release(static_cast<std::byte*>(released));
  };
  return {block, {give_back, this}};
}

void sealed_memory::release(std::byte* block) {
  const std::lock_guard lock(mutex_);
  const key open(*this);
  std::memset(block, nan_byte, block_sizes_.extract(block).mapped());
}

bool sealed_memory::holds(const void* address) const {
  return !std::less<>()(address, start_) && std::less<>()(address, start_ + capacity);
}

/// What lies above the highest block.
double sealed_memory::spare_bytes() const {
  const std::lock_guard lock(mutex_);
  if (block_sizes_.empty()) return capacity;
  const auto [block, size] = *block_sizes_.rbegin();
  return static_cast<double>(start_ + capacity - (block + size));
}

bool sealed_memory::is_unused() const {
  const std::lock_guard lock(mutex_);
  return block_sizes_.empty();
}

void sealed_memory::count_keys(int change) {
  const std::lock_guard lock(mutex_);
  const bool was_open = keys_ > 0;
  keys_ += change;
  if (was_open != (keys_ > 0)) mprotect(start_, capacity, was_open ? PROT_NONE : PROT_READ | PROT_WRITE);
}

}  // namespace paraxis::test::robustness
