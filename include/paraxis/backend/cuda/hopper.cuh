#pragma once

#include <cstdint>

#include "paraxis/backend/cuda/launch.cuh"

// Hopper's asynchronous units: bulk copies, their barriers, and warpgroup products. Only code that is
// compiled for sm_90a may call these. Shared memory is addressed by 32-bit offsets, as PTX has it.
namespace paraxis::detail::cuda {

inline constexpr int warpgroup_threads = 128;

/// For other cards, a kernel is compiled as an empty one with a launch bound of 1 thread, which this tells
/// apart.
template <class Kernel>
bool is_compiled_for_hopper(Kernel kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "describe a kernel");
  return attributes.maxThreadsPerBlock > 1;
}

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// A phase ends when all the expected arrivals and bytes have come.
struct mbarrier {
  std::uint32_t address;

  __device__ void init(int arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  __device__ void arrive() const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address) : "memory");
  }

  __device__ void arrive_and_expect(int bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  /// Returns once the phase of this parity has ended.
  __device__ void wait(std::uint32_t parity) const {
    asm volatile(
        "{ .reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(address),
        "r"(parity)
        : "memory");
  }
};

/// Copies from global to shared memory, and counts the bytes on `done`. Everything is a multiple of 16.
__device__ inline void bulk_copy(std::uint32_t to, const void* from, int bytes, mbarrier done) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
      "l"(from), "r"(bytes), "r"(done.address)
      : "memory");
}

/// Describes 16 columns of 16-bit values. Each half of them holds `height` rows of 16 bytes, one after
/// another.
__device__ inline std::uint64_t wgmma_operand(std::uint32_t address, std::uint32_t height) {
  constexpr std::uint64_t rows_in_core_matrix = 8;
  return rows_in_core_matrix << 32U | (height << 16U | address >> 4U);
}

#define PARAXIS_WGMMA_FIRST_64                                                       \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "           \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define PARAXIS_WGMMA_NEXT_64                                                                    \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "             \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "             \
  "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define PARAXIS_WGMMA_4(as, i) as(sums[i]), as(sums[i + 1]), as(sums[i + 2]), as(sums[i + 3])
#define PARAXIS_WGMMA_16(as, i) \
  PARAXIS_WGMMA_4(as, i), PARAXIS_WGMMA_4(as, i + 4), PARAXIS_WGMMA_4(as, i + 8), PARAXIS_WGMMA_4(as, i + 12)
#define PARAXIS_WGMMA_64(as, i)                                                        \
  PARAXIS_WGMMA_16(as, i), PARAXIS_WGMMA_16(as, i + 16), PARAXIS_WGMMA_16(as, i + 32), \
      PARAXIS_WGMMA_16(as, i + 48)
#define PARAXIS_WGMMA(types, keeps)                                                    \
  asm volatile(                                                                        \
      "{ .reg .pred keeps; setp.ne.b32 keeps, %130, 0;\n"                              \
      "wgmma.mma_async.sync.aligned.m64n256k16.f32." types " {" PARAXIS_WGMMA_FIRST_64 \
      ", " PARAXIS_WGMMA_NEXT_64 "}, %128, %129, keeps, 1, 1, 0, 0; }"                 \
      : PARAXIS_WGMMA_64("+f", 0), PARAXIS_WGMMA_64("+f", 64)                          \
      : "l"(a), "l"(b), "r"(static_cast<int>(keeps)))

/// A warpgroup's 64 x 256 product A B', in float. A thread holds rows `lane / 4` and 8 more of its warp's 16,
/// and two adjacent columns in every 8.
struct wgmma_accumulator {
  float sums[128];

  /// Comes before each run of products.
  __device__ static void begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
  /// Unless it `keeps` the sums, they start from 0.
  __device__ void add_f16(std::uint64_t a, std::uint64_t b, bool keeps) { PARAXIS_WGMMA("f16.f16", keeps); }
  __device__ void add_bf16(std::uint64_t a, std::uint64_t b) { PARAXIS_WGMMA("bf16.bf16", true); }
  __device__ static void commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

  /// Waits for all runs but the latest.
  __device__ static void await_earlier() { asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory"); }
  /// Only then may the sums be read.
  __device__ void await_all() {
    asm volatile("wgmma.wait_group.sync.aligned 0;"
                 : PARAXIS_WGMMA_64("+f", 0), PARAXIS_WGMMA_64("+f", 64)::"memory");
  }

  /// The thread's `i`th of 64 columns, in its upper (0) or lower (1) row.
  [[nodiscard]] __device__ float at(int row, int i) const { return sums[i / 2 * 4 + row * 2 + i % 2]; }
  /// Where that column is in the product, for a thread with this `lane % 4`.
  static constexpr int column_of(int quad_lane, int i) { return i / 2 * 8 + quad_lane * 2 + i % 2; }
};

/// Likewise a 64 x 128 product of signed bytes, 32 deep. Each warp has its 16 rows of A in registers.
struct wgmma_byte_accumulator {
  static constexpr int count = 64;
  int sums[count];

  __device__ void add(const std::uint32_t (&a)[4], std::uint64_t b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k32.s32.s8.s8 {" PARAXIS_WGMMA_FIRST_64
                 "}, {%64, %65, %66, %67}, %68, 1;"
                 : PARAXIS_WGMMA_64("+r", 0)
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
  }
  __device__ void await_all() {
    asm volatile("wgmma.wait_group.sync.aligned 0;" : PARAXIS_WGMMA_64("+r", 0)::"memory");
  }
};

#undef PARAXIS_WGMMA
#undef PARAXIS_WGMMA_64
#undef PARAXIS_WGMMA_16
#undef PARAXIS_WGMMA_4
#undef PARAXIS_WGMMA_NEXT_64
#undef PARAXIS_WGMMA_FIRST_64

}  // namespace paraxis::detail::cuda
