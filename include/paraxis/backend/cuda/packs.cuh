#pragma once

#include "paraxis/backend/cuda/launch.cuh"

namespace paraxis::detail::cuda {

inline constexpr int pack_bytes = 16;

/// The entries that one thread loads at once.
template <class S>
struct alignas(pack_bytes) entry_pack {
  static constexpr int size = pack_bytes / sizeof(S);

  S at[size];
};

/// The sum over each `width` lanes, a power of two. The whole warp calls it, which makes it cheaper than a
/// `warp_team`'s.
template <class S>
__device__ S sum_of_lanes(S value, int width) {
  if constexpr (is_complex<S>) {
    return {sum_of_lanes(value.re, width), sum_of_lanes(value.im, width)};
  } else {
#pragma unroll
    for (int gap = 1; gap < warp_size; gap *= 2) {
      if (gap >= width) break;
      value += __shfl_xor_sync(whole_warp, value, gap);
    }
    return value;
  }
}

}  // namespace paraxis::detail::cuda
