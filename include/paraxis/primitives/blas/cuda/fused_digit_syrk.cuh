#pragma once

#include <utility>

#include "paraxis/primitives/blas/cuda/digit_block.cuh"
#include "paraxis/primitives/blas/cuda/digit_survey.cuh"
#include "paraxis/primitives/blas/cuda/syrk_partials.cuh"
#include "paraxis/primitives/reductions/cuda/totals.cuh"

// Z'Z of a table of few columns, which is read once: its digits never leave shared memory.
namespace paraxis::detail::cuda {

/// A block has warps that read and warps that multiply, all with the same number of registers. At this width
/// there are 14 of each, and the second kind hold two blocks of the triangle apiece.
inline constexpr int widest_fused = 7 * digit_fragment::width;
inline constexpr int fused_readers = digit_slab::runs * widest_fused;

/// What the two kinds of warp share. Step i writes slab i, and multiplies the one before.
struct fused_stage {
  digit_slab slabs[2];
  digit_scale wanted[widest_fused];
  double quanta[widest_fused];  ///< Of the sums so far.

  /// Starts a step, and returns whether any thread widens a scale in it. Unlike __syncthreads_or, this may be
  /// reached from different branches.
  __device__ static bool meet(bool widens) {
    int any = 0;
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; barrier.red.or.pred p, 0, p; selp.b32 %0, 1, 0, p; }"
                 : "=r"(any)
                 : "r"(static_cast<int>(widens))
                 : "memory");
    return any != 0;
  }

  __device__ static bool flushes(int step, int slabs, bool widens) {
    return widens || step == slabs || (step + 1) % digit_slab::most_summed == 0;
  }
};

/// Starts from the scales of a sample. When a value lies beyond its column's reach, the sums are flushed, and
/// the block goes on with a wider scale.
__device__ inline void read_fused(const mapped_table<float>& z, const reading_plan& plan,
                                  const digit_scale* sampled, const digit_sums& sums,
                                  matrix_ref<column_total> totals, fused_stage& stage) {
  // More room means fewer flushes, and coarser digits.
  constexpr float room_over_sample = 1.375F;
  constexpr float room_over_record = 1.0625F;
  run_reader reader(z, 0);
  const auto col = static_cast<int>(reader.col());
  const bool leads_column = reader.has_run() && reader.run() == 0;
  digit_scale scale{sampled[col].reach * room_over_sample};
  float per_unit = scale.per_unit();
  if (leads_column) stage.wanted[col] = scale, stage.quanta[col] = scale.quantum();
  stage.meet(false);

  const index_t first = plan.first();
  const int slabs = plan.count();
  reader.seed(sums.rows_before + first * digit_slab::rows);
  for (int step = 0; step <= slabs; ++step) {
    const bool reads = reader.has_run() && step < slabs;
    const float reach = reads ? reader.read(first + step) : 0;
    if (reads) reader.prefetch_slab(first + step + 2);
    if (reach > scale.reach) widen(stage.wanted[col], reach * room_over_record);
    const bool widens = stage.meet(reach > scale.reach);
    if (widens) scale = stage.wanted[col], per_unit = scale.per_unit();
    if (reads) reader.store(per_unit, stage.slabs[step % 2]);
    if (stage.flushes(step, slabs, widens)) {
      stage.meet(false);
      if (leads_column) stage.quanta[col] = scale.quantum();
    }
  }
  if (leads_column) widen(sums.coarsest[col], scale.reach);
  if (reader.has_run()) totals(plan.segment() * digit_slab::runs + reader.run(), col) = reader.total();
}

/// Adds a warp's blocks, but for the diagonal, to the lower triangle of a packed square.
__device__ inline void multiply_fused(int slabs, int cols, double* square, const fused_stage& stage) {
  constexpr int warps = fused_readers / warp_size;
  int first_row[2];
  int first_col[2];
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const cell at = triangle_cell(warp_index() + (i - 1) * warps);
    first_row[i] = static_cast<int>(at.row) * digit_fragment::width;
    first_col[i] = static_cast<int>(at.col) * digit_fragment::width;
  }
  digit_block blocks[2];
  stage.meet(false);
  for (int step = 0; step <= slabs; ++step) {
    const bool widens = stage.meet(false);
    const digit_slab& slab = stage.slabs[(step + 1) % 2];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (step == 0 || first_row[i] >= cols) break;
#pragma unroll 1
      for (int run = 0; run < digit_slab::runs; run += digit_fragment::runs)
        blocks[i].add(digit_fragment::left(slab, run, first_row[i]),
                      digit_fragment::right(slab, run, first_col[i]));
    }
    if (!stage.flushes(step, slabs, widens)) continue;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      std::exchange(blocks[i], {}).for_each_sum([&](int row, int col, std::int64_t sum) {
        row += first_row[i];
        col += first_col[i];
        if (row < cols && col < row)
          square[row * cols + col] += static_cast<double>(sum) * stage.quanta[row] * stage.quanta[col];
      });
    }
    stage.meet(false);
  }
}

/// `squares` has a p x p matrix of zeros for each segment.
static __global__ void __launch_bounds__(2 * fused_readers, 1)
    fused_syrk_kernel(const __grid_constant__ mapped_table<float> z, reading_plan plan,
                      const digit_scale* sampled, digit_sums sums, double* squares,
                      matrix_ref<column_total> totals) {
  __shared__ fused_stage stage;
  const auto cols = static_cast<int>(z.cols());
  if (warp_index() < fused_readers / warp_size) {
    read_fused(z, plan, sampled, sums, totals, stage);
  } else {
    multiply_fused(plan.count(), cols, squares + plan.segment() * cols * cols, stage);
  }
}

inline void add_fused(const session& gpu, const mapped_table<float>& z, const digit_sums& sums) {
  const reading_plan plan(z, gpu.limits().multiprocessors);
  const survey sample(gpu, z, plan, 1);
  const buffer<double> squares = gpu.allocate<double>(plan.segments.count() * z.cols(), z.cols());
  fill_bytes(gpu, squares, 0);
  launch(gpu, fused_syrk_kernel, {plan.segments.count(), 2 * fused_readers}, z, plan, sample.scales.data(),
         sums, squares.data(), sample.totals.ref());
  add_triangles(gpu, squares.cref(), sums.gram, sums.rows_before > 0);
  merge_totals(gpu, sample.totals.cref(), sums.totals, sums.rows_before > 0);
}

}  // namespace paraxis::detail::cuda
