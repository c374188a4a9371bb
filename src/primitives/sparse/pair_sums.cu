// X'X of a sparse table. A warp takes a run of one column's entries, and adds up their rows in shared memory.
// The warps' sums meet in fixed point, so their order does not matter.

#include "instantiate.hpp"
#include "paraxis/primitives/sparse/cuda/line_runs.cuh"
#include "paraxis/primitives/sparse/kernels.hpp"
#include "paraxis/primitives/sparse/tasks.hpp"

namespace paraxis::detail::cuda {
namespace {

constexpr int window = 1024;  ///< The columns that a warp sums at once.

/// The entries of a row that lie in a window, and their factor.
struct alignas(16) row_piece {
  double scale;
  index_t first : 48;
  index_t count : 16;
};

template <class T>
struct pair_job {
  sparse_ref<T> rows;
  sparse_ref<T> columns;
  row_factors weights;
  line_runs runs;
  const index_t* order;  ///< Of the runs.
  index_t windows;
  const double* units;  ///< By column. A sum times both its columns' units is below 2^62.
  matrix_ref<unsigned long long> totals;

  template <class Index>
  __device__ row_piece piece_of(index_t entry, const Index* indices, index_t left, index_t right) const {
    const index_t row = columns.indices[entry];
    const double scale = weights[row] * columns.values[entry];
    if (scale == 0) return {};
    const index_t start = rows.offsets[row];
    const index_t end = rows.offsets[row + 1];
    const index_t first =
        left == 0 ? start : first_not(start, end, [&](index_t i) { return indices[i] < left; });
    return {scale, first, first_not(first, end, [&](index_t i) { return indices[i] < right; }) - first};
  }
};

/// Adds the lanes' pieces to `sums`, a warp's width of one piece at a time. A row's indices differ, so no two
/// lanes meet.
template <class T, class Index>
__device__ void add_pieces(const T* values, const Index* indices, const row_piece& own, int left,
                           double* sums) {
  constexpr int in_flight = 8;
  __shared__ row_piece pieces[warp_size];
  pieces[lane_index()] = own;
  __syncwarp();
  const auto own_count = static_cast<int>(own.count);
  int done = 0;
  for (unsigned waiting = __ballot_sync(whole_warp, own_count > 0); waiting != 0;) {
    int index[in_flight];
    T value[in_flight];
    double scale[in_flight];
#pragma unroll
    for (int step = 0; step < in_flight; ++step) {
      const row_piece piece = pieces[waiting != 0 ? __ffs(waiting) - 1 : 0];
      const int i = done + lane_index();
      const bool is_stored = i < static_cast<int>(piece.count);
      index[step] = is_stored ? static_cast<int>(__ldg(indices + piece.first + i)) : -1;
      value[step] = is_stored ? __ldg(values + piece.first + i) : 0;
      scale[step] = piece.scale;
      waiting &= waiting - 1;
      if (waiting == 0) {
        done += warp_size;
        waiting = __ballot_sync(whole_warp, own_count > done);
      }
    }
#pragma unroll
    for (int step = 0; step < in_flight; ++step) {
      if (index[step] >= 0) sums[index[step] - left] += scale[step] * value[step];
      __syncwarp();
    }
  }
  __syncwarp();
}

#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int pair_blocks = 24;
#else
constexpr int pair_blocks = 16;  ///< All that some multiprocessors can hold.
#endif

template <class T, class Index>
__global__ void __launch_bounds__(warp_size, pair_blocks)
    pair_sums_kernel(const Index* indices, pair_job<T> job) {
  __shared__ double sums[window];
  const auto left = static_cast<int>(blockIdx.x % job.windows * window);
  job.runs.for_pieces(job.order[blockIdx.x / job.windows], [&](const line_piece& piece) {
    const auto width = static_cast<int>(min(min(piece.line + 1, job.rows.cols) - left, index_t{window}));
    if (width <= 0 || piece.begin >= piece.end) return;
    for (int i = lane_index(); i < width; i += warp_size) sums[i] = 0;
    for (index_t first = piece.begin; first < piece.end; first += warp_size) {
      const index_t entry = first + lane_index();
      add_pieces(job.rows.values, indices,
                 entry < piece.end ? job.piece_of(entry, indices, left, left + width) : row_piece{}, left,
                 sums);
    }
    const double unit = job.units[piece.line];
#pragma unroll 4
    for (int i = lane_index(); i < width; i += warp_size) {
      const long long fixed = __double2ll_rn(sums[i] * unit * __ldg(job.units + left + i));
      if (fixed != 0) atomicAdd(&job.totals(piece.line, left + i), static_cast<unsigned long long>(fixed));
    }
  });
}

constexpr int bands = 32;

/// A run's band of rows, and its place among that band's runs.
struct run_place {
  int band;
  int place;
};

__global__ void __launch_bounds__(block_threads)
    place_runs_kernel(line_runs runs, index_array rows, index_t height, int* counts, run_place* places) {
  const index_t run = line_runs::own_run();
  if (run >= runs.count) return;
  index_t longest = 0;
  int band = 0;
  runs.for_pieces(run, [&](const line_piece& piece) {
    if (piece.end - piece.begin <= longest) return;
    longest = piece.end - piece.begin;
    band = static_cast<int>(rows[piece.begin + longest / 2] * bands / height);
  });
  if (lane_index() == 0) places[run] = {band, atomicAdd(counts + band, 1)};
}

/// Lists the runs from the top rows down, so that the warps at work find their rows in the cache.
buffer<index_t> order_runs(const session& gpu, const line_runs& runs, const index_array& rows,
                           index_t height) {
  const buffer<int> counts = gpu.allocate<int>(bands, 1);
  const buffer<run_place> places = gpu.allocate<run_place>(runs.count, 1);
  buffer<index_t> order = gpu.allocate<index_t>(runs.count, 1);
  fill_bytes(gpu, counts, 0);
  launch(gpu, place_runs_kernel, runs.shape(), runs, rows, height, counts.data(), places.data());
  for_each(gpu, runs.count,
           [count = counts.data(), own = places.data(), out = order.data()] __device__(index_t run) {
             index_t place = own[run].place;
             for (int band = 0; band < own[run].band; ++band) place += count[band];
             out[place] = run;
           });
  return order;
}

/// A sum of products is at most the product of its columns' norms.
buffer<double> units_for(const session& gpu, const buffer<stored_total>& totals) {
  buffer<double> units = gpu.allocate<double>(totals.rows(), 1);
  for_each(gpu, totals.rows(), [total = totals.data(), out = units.data()] __device__(index_t col) {
    const double squares = total[col].values.squares;
    out[col] = squares > 0x1p-950 ? ldexp(1.0, 30 - ilogb(sqrt(squares))) : 0;
  });
  return units;
}

void add_fixed(const session& gpu, const matrix_ref<unsigned long long>& totals, const double* units,
               const matrix_ref<double>& out) {
  for_each_entry(gpu, out.rows, out.cols, [=] __device__(index_t row, index_t col) {
    if (col > row) return;
    const auto fixed = static_cast<long long>(totals(row, col));
    if (fixed != 0) out(row, col) += static_cast<double>(fixed) / units[row] / units[col];
  });
}

}  // namespace

template <class T>
void add_pair_sums(const executor& k, const sparse_ref<T>& rows, const sparse_ref<T>& columns,
                   const double* roots, const matrix_ref<double>& out) {
  const session& gpu = k.gpu();
  const buffer<stored_total> squares = k.allocate<stored_total>(columns.cols, 1);
  k.for_items(columns.cols, total_stored<T>{columns, {roots}, squares.data(), false});
  const buffer<double> units = units_for(gpu, squares);
  const line_runs runs(columns);
  const buffer<index_t> order = order_runs(gpu, runs, columns.indices, rows.rows);
  const buffer<unsigned long long> totals = k.allocate<unsigned long long>(out.rows, out.cols);
  fill_bytes(gpu, totals, 0);

  const pair_job<T> job{rows,         columns,      {roots, true},
                        runs,         order.data(), ceil_div(rows.cols, window),
                        units.data(), totals.ref()};
  const auto add = [&]<class Index>(const Index* indices) {
    launch(gpu, pair_sums_kernel<T, Index>, {runs.count * job.windows, warp_size}, indices, job);
  };
  rows.indices.is_wide ? add(static_cast<const std::int64_t*>(rows.indices.data))
                       : add(static_cast<const std::int32_t*>(rows.indices.data));
  add_fixed(gpu, totals.ref(), units.data(), out);
}

PARAXIS_FOR_REALS(add_pair_sums);

}  // namespace paraxis::detail::cuda
