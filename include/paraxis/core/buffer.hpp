#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "paraxis/core/matrix_ref.hpp"
#include "paraxis/core/memory.hpp"

namespace paraxis::detail {

/// Deleter that returns memory to its allocator; `owner` is that allocator's state.
struct release_memory {
  void (*release)(void* memory, void* owner) = nullptr;
  void* owner = nullptr;

  void operator()(void* memory) const { release(memory, owner); }
};

using allocation = std::unique_ptr<void, release_memory>;

/// An uninitialised matrix that owns its memory, on the host or on a device.
template <class T>
class buffer {
 public:
  buffer() = default;
  buffer(allocation memory, index_t rows, index_t cols, storage_order order, bool on_device)
      : memory_(std::move(memory)),
        ref_(packed_ref(static_cast<T*>(memory_.get()), rows, cols, order, on_device)) {}

  [[nodiscard]] matrix_ref<T> ref() const { return memory_ ? ref_ : matrix_ref<T>{}; }
  [[nodiscard]] matrix_ref<const T> cref() const { return ref(); }
  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] index_t rows() const { return ref().rows; }
  [[nodiscard]] index_t cols() const { return ref().cols; }

  /// Shrinks the view to its top left corner, without reallocating.
  void trim(index_t rows, index_t cols) { ref_ = ref_.block(0, 0, rows, cols); }

 private:
  allocation memory_;
  matrix_ref<T> ref_;
};

/// Aligned by hand: aligned `operator new` bypasses the allocator's caches, and takes a quarter of a small
/// call's time. `alignment` is a power of two.
inline allocation aligned_host_memory(double bytes, std::size_t alignment) {
  const std::size_t slack = alignment - 1;
  const auto padded = [&] { return (static_cast<std::size_t>(bytes) + slack) & ~slack; };
  void* whole = with_host_memory(bytes, [&] { return ::operator new(padded() + slack); });
  void* memory = static_cast<char*>(whole) + (-reinterpret_cast<std::uintptr_t>(whole) & slack);
  // A large block gains little from its last huge page, which may be nearly empty.
  prefer_huge_pages(memory, bytes > 4 * huge_page ? bytes : static_cast<double>(padded()));
  return {memory, {[](void* /*memory*/, void* owner) { ::operator delete(owner); }, whole}};
}

/// Padded to whole cache lines, or to whole huge pages if it is large.
template <class T>
buffer<T> host_buffer(index_t rows, index_t cols, storage_order order = row_major) {
  const double bytes = bytes_of<T>(rows, cols);
  return {aligned_host_memory(bytes, bytes < huge_page ? 64 : huge_page), rows, cols, order, false};
}

}  // namespace paraxis::detail
