#pragma once

#include <cuda_bf16.h>

#include "paraxis/kmeans/cuda/row_runs.cuh"
#include "paraxis/kmeans/cuda/wgmma_filter.cuh"

// Writes rows and centroids as the panels that wgmma_filter.cuh describes.
namespace paraxis::detail::cuda {

/// Half a step of one row.
template <class Half>
struct alignas(uint4) half_step {
  Half values[step_cols / 2];
};

/// The last step of a row: three ones for the centroid's digits, and its own term.
struct row_terms {
  static constexpr int height = wgmma_rows;
  row_bounds* bounds;

  __device__ half_step<__nv_bfloat16> operator()(index_t row, const half_rounding& length) const {
    const double half_square = length.rounded * length.rounded / 2;
    const __nv_bfloat16 offset = __float2bfloat16_ru(static_cast<float>(1.1 * half_square + 1e-30));
    const __nv_bfloat16 one = __float2bfloat16(1);
    bounds[row] = {__double2float_ru(length.rounded), __double2float_ru(length.lost),
                   static_cast<float>(__bfloat162float(offset) - half_square)};
    return {{one, one, one, offset}};
  }
};

/// The last step of a centroid: |c'|^2 / 2 in three digits, and a one for the row's term.
struct centroid_terms {
  static constexpr int height = wgmma_centroids;
  centroid_extremes* extremes;
  index_t clusters;

  __device__ half_step<__nv_bfloat16> operator()(index_t cluster, const half_rounding& length) const {
    raise(extremes->length, length.rounded);
    raise(extremes->lost, length.lost);
    raise(extremes->excess, length.lost - centroid_extremes::worst_loss * length.rounded);

    constexpr float of_padding = 1e38F;
    float rest = cluster < clusters ? static_cast<float>(length.rounded * length.rounded / 2) : of_padding;
    half_step<__nv_bfloat16> terms{{{}, {}, {}, __float2bfloat16(1)}};
#pragma unroll
    for (int digit = 0; digit < 3; ++digit) {
      terms.values[digit] = __float2bfloat16_rz(rest);
      rest -= __bfloat162float(terms.values[digit]);
    }
    return terms;
  }

  /// Positive floats are ordered as their bits are. Looking first spares most of the atomics.
  __device__ static void raise(float& largest, double value) {
    const float above = __double2float_ru(value);
    if (above > __ldcg(&largest)) atomicMax(reinterpret_cast<int*>(&largest), __float_as_int(above));
  }
};

/// A team of `width` lanes writes a row, or zeros past the last. Centroids are negated.
template <class T, class Stored, class Terms>
struct write_panels {
  static constexpr int half_cols = step_cols / 2;
  static constexpr int run_length = row_runs<Stored>::length;

  cluster_table<T> table;
  row_runs<Stored> runs;
  Terms terms;
  int steps;
  unsigned width;
  uint4* panels;

  __device__ void operator()(index_t thread) const {
    const warp_team team(static_cast<int>(width));
    const index_t row = thread >> (__ffs(static_cast<int>(width)) - 1);
    uint4* own = panels + row / Terms::height * 2 * steps * Terms::height + row % Terms::height;
    half_rounding rounding;
#pragma unroll 2
    for (auto half = static_cast<int>(team.rank()); half < 2 * (steps - 1); half += width)
      store(own, half, rounded(row, half * half_cols, rounding));
    const half_rounding length = rounding.lengths(team);
    if (team.rank() != 0) return;
    store(own, 2 * steps - 2, terms(row, length));
    store(own, 2 * steps - 1, half_step<__half>{});
  }

  template <class Half>
  __device__ static void store(uint4* own, index_t half, const half_step<Half>& values) {
    own[half * Terms::height] = *reinterpret_cast<const uint4*>(&values);
  }

  __device__ half_step<__half> rounded(index_t row, int first, half_rounding& rounding) const {
    half_step<__half> halves{};
#pragma unroll
    for (int done = 0; done < half_cols; done += run_length) {
      if (row >= table.rows() || first + done >= table.cols()) break;
      const auto run = runs(row, first + done);
#pragma unroll
      for (int i = 0; i < run_length; ++i) {
        const int col = first + done + i;
        if (col >= table.cols()) break;
        const __half value = rounding.add(table, table.normalised(run.values[i], row), col);
        halves.values[done + i] = std::is_same_v<Terms, centroid_terms> ? __hneg(value) : value;
      }
    }
    return halves;
  }
};

}  // namespace paraxis::detail::cuda
