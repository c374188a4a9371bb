#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>

#include "paraxis/core/buffer.hpp"

namespace paraxis::test::robustness {

/// Stands in for a device's memory. Touching it without a `key` is a segmentation fault, and a block that is
/// new or has been given back holds NaN.
class sealed_memory {
 public:
  class key {
   public:
    explicit key(sealed_memory& memory) : memory_(memory) { memory_.count_keys(1); }
    ~key() { memory_.count_keys(-1); }
    key(const key&) = delete;
    key& operator=(const key&) = delete;

   private:
    sealed_memory& memory_;
  };

  /// `is_short` is asked before each allocation, which fails if it says so.
  explicit sealed_memory(std::function<bool()> is_short = [] { return false; });
  ~sealed_memory();
  sealed_memory(const sealed_memory&) = delete;
  sealed_memory& operator=(const sealed_memory&) = delete;

  [[nodiscard]] detail::allocation allocate(double bytes);
  [[nodiscard]] bool holds(const void* address) const;
  [[nodiscard]] double spare_bytes() const;
  [[nodiscard]] bool is_unused() const;

 private:
  static constexpr std::size_t capacity = std::size_t{1} << 25U;

  void count_keys(int change);
  void release(std::byte* block);

  std::function<bool()> is_short_;
  std::byte* start_;
  mutable std::recursive_mutex mutex_;
  std::map<std::byte*, std::size_t> block_sizes_;
  int keys_ = 0;
};

}  // namespace paraxis::test::robustness
