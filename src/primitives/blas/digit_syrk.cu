// Z'Z from digits. A table that is too wide for the fused kernel is surveyed for its totals and scales, and
// then turned into digits and multiplied, a piece at a time.

#include <cstdint>
#include <vector>

#include "paraxis/primitives/blas/cuda/digit_tiles.cuh"
#include "paraxis/primitives/blas/cuda/fused_digit_syrk.cuh"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/reductions/cuda/widened_chunk.cuh"

namespace paraxis::detail::cuda {
namespace {

/// `digits` has a row for each panel.
__global__ void __launch_bounds__(run_reader::threads, 2)
    digits_kernel(const __grid_constant__ mapped_table<float> z, reading_plan plan, const digit_scale* scales,
                  index_t rows_before, matrix_ref<digit_slab> digits) {
  run_reader reader(z, plan.panel());
  if (!reader.has_run()) return;
  const float per_unit = scales[reader.col()].per_unit();
  reader.seed(rows_before + plan.first() * digit_slab::rows);
  digit_slab* panel = &digits(plan.panel(), 0);
  for (index_t slab = plan.first(), end = slab + plan.count(); slab < end; ++slab) {
    reader.read(slab);
    reader.store(per_unit, panel[slab]);
  }
}

/// A block takes a square of the lower triangle, and turns it in shared memory for the upper one.
__global__ void __launch_bounds__(block_threads)
    add_scaled_kernel(matrix_ref<const unsigned long long> whole, const digit_scale* scales,
                      digit_sums sums) {
  __shared__ double square[warp_size][warp_size + 1];
  const auto across = static_cast<unsigned>(ceil_div(whole.cols, warp_size));
  const index_t top = blockIdx.x / across * warp_size;
  const index_t left = blockIdx.x % across * warp_size;
  if (left > top) return;
  const int lane = threadIdx.x % warp_size;
  const index_t col = left + lane;
  const double quantum = col < whole.cols ? scales[col].quantum() : 0;
  const double own_quantum = top + lane < whole.rows ? scales[top + lane].quantum() : 0;
  for (int i = threadIdx.x / warp_size; i < warp_size; i += block_threads / warp_size) {
    const index_t row = top + i;
    const double row_quantum = __shfl_sync(whole_warp, own_quantum, i);
    if (row >= whole.rows || col > row) continue;
    if (col == row) widen(sums.coarsest[col], scales[col].reach);
    const double sum =
        static_cast<double>(static_cast<std::int64_t>(whole(row, col))) * quantum * row_quantum;
    square[i][lane] = sums.gram(row, col) = sums.rows_before > 0 ? sums.gram(row, col) + sum : sum;
  }
  __syncthreads();
  for (int i = threadIdx.x / warp_size; i < warp_size; i += block_threads / warp_size) {
    if (top + lane < whole.rows && left + i < top + lane) sums.gram(left + i, top + lane) = square[lane][i];
  }
}

void add_tiled(const session& gpu, const mapped_table<float>& z, const digit_sums& sums) {
  const index_t readers = index_t{8} * gpu.limits().multiprocessors;
  const survey found(gpu, z, {z, readers}, slabs_of(z));
  merge_totals(gpu, found.totals.cref(), sums.totals, sums.rows_before > 0);

  const double room = gpu.affordable(static_cast<double>(gpu.limits().memory_bytes) / 200);
  const auto most_slabs = static_cast<index_t>(room / bytes_of<digit_slab>(panels_of(z), 1)) + 1;
  const auto pieces = partition::into(z.rows(), ceil_div(slabs_of(z), most_slabs), digit_slab::rows);
  const auto digits = gpu.allocate<digit_slab>(panels_of(z), pieces.piece / digit_slab::rows);
  const auto whole = gpu.allocate<unsigned long long>(z.cols(), z.cols());
  fill_bytes(gpu, whole, 0);
  for (index_t i = 0; i < pieces.count(); ++i) {
    const mapped_table<float> piece = z.middle_rows(pieces.first(i), pieces.size(i));
    const reading_plan plan(piece, readers);
    launch(gpu, digits_kernel, plan.shape(), piece, plan, found.scales.data(),
           sums.rows_before + pieces.first(i), digits.ref());
    multiply_digits(gpu, digits.cref().middle_cols(0, slabs_of(piece)), whole.ref());
  }
  const index_t squares = ceil_div(z.cols(), warp_size);
  launch(gpu, add_scaled_kernel, {squares * squares}, whole.cref(), found.scales.data(), sums);
}

void set_diagonal(const session& gpu, const column_total* totals, matrix_ref<double> gram) {
  for_each(gpu, gram.rows, [=] __device__(index_t col) { gram(col, col) = totals[col].squares; });
}

}  // namespace

bool digits_pay(const executor& k, const widening_ref<float>& x) {
  const bool has_quick_fp64 = !single_precision_pays(k);
  // Other products keep up with the upload, or nearly with the memory, on tables up to these widths.
  if (!x.on_device) return x.cols > (has_quick_fp64 ? 2048 : 512);
  const bool fills_one_tile = x.cols > widest_fused && x.cols <= digit_slab::width;
  return x.cols > 64 && !(has_quick_fp64 && fills_one_tile);
}

digit_totals digit_syrk(const executor& k, const mapped_table<float>& z, const matrix_ref<double>& out,
                        const stage& stage) {
  const session& gpu = k.gpu();
  const auto totals = gpu.allocate<column_total>(1, z.cols());
  const auto coarsest = gpu.allocate<digit_scale>(1, z.cols());
  fill_bytes(gpu, coarsest, 0);
  const auto add = z.cols() <= widest_fused ? add_fused : add_tiled;
  read_chunks(gpu, z, widened_chunk_rows(gpu, z.values), stage,
              [&](index_t first, const mapped_table<float>& stored) {
                add(gpu, widened_chunk(gpu, stored).table(), {out, totals.data(), coarsest.data(), first});
              });
  set_diagonal(gpu, totals.data(), out);
  digit_totals found{gpu.read(totals), {}};
  for (const digit_scale scale : gpu.read(coarsest)) found.quanta.push_back(scale.quantum());
  return found;
}

}  // namespace paraxis::detail::cuda
