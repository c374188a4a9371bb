#pragma once

#include "paraxis/kmeans/cuda/half_table.cuh"

// Which scores of Hopper's filter may belong to the nearest centroid.
//
// A score is |x' - c'|^2 / 2 plus a constant of the row, for the rounded x' and c'. Rounding changes a
// distance by at most |x - x'| + |c - c'|, which stays sharp in a tight group far from the centre. The tensor
// cores' sums are off by at most gamma |x'| |c'|, and by a little of every term in the last step.
namespace paraxis::detail::cuda {

/// Upper bounds over all centroids.
struct centroid_extremes {
  /// A component's relative error, unless it is subnormal or out of range.
  static constexpr float worst_loss = 0x1.01p-11F;

  float length;
  float lost;
  float excess;  ///< Of `lost` over `worst_loss` times `length`.
};

struct alignas(16) row_bounds {
  float length;  ///< At least |x'|.
  float lost;    ///< At least |x - x'|.
  float shift;   ///< The score at distance 0, which is about a twentieth of `length` squared.

  /// The highest score that could beat the `least`. It is NaN for a row that is not finite.
  [[nodiscard]] __device__ float limit(float least, const centroid_extremes& all, float gamma) const {
    constexpr float last_gamma = 0x1p-18F;
    constexpr float rho = centroid_extremes::worst_loss;
    const float half_square = least - shift;

    // No contender is farther from x' than this, so one far centroid cannot loosen every row's bound.
    const float roughly =
        sqrtf(2.1F * (fmaxf(half_square, 0) + 2 * (gamma + 2 * last_gamma) * length * length));
    const float farthest = (roughly + 2 * (lost + rho * length + all.excess)) * (1 + 4 * rho);
    const float longest = fminf(all.length, length + farthest);
    const float their_loss = fminf(all.lost, rho * longest) + all.excess;

    const float summing =
        gamma * length * longest + last_gamma * (shift + (length + longest) * (length + longest) / 2);
    const float distance = sqrtf(2 * fmaxf(half_square + summing, 0)) + 2 * (lost + their_loss);
    return (distance * distance / 2 + shift + summing) * (1 + 0x1p-19F);
  }

  /// Whether the centroid of the `least` score is good enough, since any that could beat it is hardly nearer.
  [[nodiscard]] __device__ bool is_within(float slack, float least, float highest) const {
    return highest - least < slack * (least - shift);
  }
};

}  // namespace paraxis::detail::cuda
