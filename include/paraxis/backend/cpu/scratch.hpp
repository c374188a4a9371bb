#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <tuple>
#include <utility>

#include "paraxis/core/memory.hpp"

namespace paraxis::detail::cpu {

/// Thread-local scratch memory, valid for one task and reused by the next: about 1 MB at most. A buffer for
/// each worker would be paged in again by every call, even for workers that never start.
class thread_scratch {
 public:
  /// Uninitialised, and aligned to a cache line. It invalidates the thread's previous pointer.
  template <class T>
  static T* get(index_t count) {
    return static_cast<T*>(get_bytes(count * sizeof(T)));
  }

  /// Several arrays at once, each aligned to a cache line.
  template <class... T>
  static std::tuple<T*...> get_each(const std::array<index_t, sizeof...(T)>& counts) {
    std::array<index_t, sizeof...(T) + 1> starts{0, sizeof(T)...};  // NOLINT(bugprone-sizeof-expression)
    for (std::size_t i = 0; i < counts.size(); ++i)
      starts[i + 1] = starts[i] + round_up(counts[i] * starts[i + 1], 64);
    char* memory = get<char>(starts.back());
    return [&]<std::size_t... I>(std::index_sequence<I...> /*places*/) {
      return std::tuple(reinterpret_cast<T*>(memory + starts[I])...);
    }
    (std::index_sequence_for<T...>{});
  }

 private:
  static constexpr std::align_val_t alignment{64};

  /// It has no destructor, so that a call from a later destructor still finds it valid.
  struct block {
    void* memory;
    std::size_t bytes;

    void release() {
      ::operator delete(memory, alignment);
      *this = {};
    }
  };

  static void* get_bytes(std::size_t bytes) {
    thread_local block own{};
    if (bytes <= own.bytes) return own.memory;
    struct releaser {
      ~releaser() { own.release(); }
    };
    thread_local const releaser at_thread_end;
    own.release();
    own = {with_host_memory(static_cast<double>(bytes), [&] { return ::operator new(bytes, alignment); }),
           bytes};
    return own.memory;
  }
};

}  // namespace paraxis::detail::cpu
