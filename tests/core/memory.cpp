#include "paraxis/core/memory.hpp"

#include <cstdint>
#include <new>
#include <utility>

#include "paraxis/core/buffer.hpp"
#include "support/catch.hpp"

namespace paraxis::test {
namespace {

TEST_CASE("a host buffer starts on a cache line, and moves with its memory", "[core]") {
  detail::buffer<float> first = detail::host_buffer<float>(3, 5, column_major);
  const float* memory = first.data();
  CHECK(reinterpret_cast<std::uintptr_t>(memory) % 64 == 0);
  const detail::buffer<float> second = std::exchange(first, {});
  CHECK(&second.ref()(2, 4) == memory + 14);
  CHECK(first.ref().empty());
}

TEST_CASE("a size that cannot be met is an error that says how much was needed", "[core]") {
  CHECK_FAILS(detail::host_buffer<double>(10'000'000, 10'000'000), out_of_memory,
              "out of host memory: 800 TB needed");
  // In 64 bits, this size would wrap around to 0.
  CHECK_FAILS(detail::host_buffer<float>(index_t{1} << 32, index_t{1} << 32), out_of_memory,
              "73.8 EB needed");
  CHECK_FAILS(detail::with_host_memory(1234, [] { throw std::bad_alloc(); }), out_of_memory,
              "1.23 kB needed");
  CHECK(out_of_memory(5e20, "GPU").bytes_needed() == 5e20);
}

TEST_CASE("sizes are given to three digits", "[core]") {
  CHECK(detail::describe_bytes(999) == "999 bytes");
  CHECK(detail::describe_bytes(999'600) == "1 MB");
  CHECK(detail::describe_bytes(2.5e9) == "2.5 GB");
}

}  // namespace
}  // namespace paraxis::test
