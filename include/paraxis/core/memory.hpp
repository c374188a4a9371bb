#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include "paraxis/core/error.hpp"
#include "paraxis/core/index.hpp"
#include "paraxis/core/resources.hpp"

namespace paraxis::detail {

/// In double, so that an absurd shape cannot wrap around to a small size.
template <class T>
double bytes_of(index_t rows, index_t cols) {
  return static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T);
}

/// Linux may grant more than it has and kill the process later, so a large size is checked first.
inline void require_host_memory(double bytes) {
  constexpr double surely_fits = 1 << 26;
  if (bytes > surely_fits && bytes > usable_memory()) throw out_of_memory(bytes, "host");
}

inline constexpr std::size_t huge_page = 1U << 21U;

/// Touching a large new block for the first time costs several times less with huge pages.
inline void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] double bytes) {
#ifdef MADV_HUGEPAGE
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
  if (bytes < static_cast<double>(skipped + huge_page)) return;
  const std::size_t length = (static_cast<std::size_t>(bytes) - skipped) / huge_page * huge_page;
  madvise(static_cast<char*>(block) + skipped, length, MADV_HUGEPAGE);
#endif
}

/// Calls `allocate`, and turns a shortage into an error that says how much was needed.
template <class Allocate>
auto with_host_memory(double bytes, Allocate allocate) {
  require_host_memory(bytes);
  try {
    return allocate();
  } catch (const std::bad_alloc&) {
    throw out_of_memory(bytes, "host");
  }
}

}  // namespace paraxis::detail
