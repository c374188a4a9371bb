// Products of sparse matrices with strips.

#include "instantiate.hpp"
#include "paraxis/primitives/sparse/cuda/line_runs.cuh"
#include "paraxis/primitives/sparse/kernels.hpp"

namespace paraxis::detail::cuda {
namespace {

/// A lane holds two columns, so a warp reads the strip's rows for several entries at once: a group for each.
template <int Width>
struct strip_lanes {
  static constexpr int per_row = Width / 2;
  static constexpr int groups = warp_size / per_row;

  int pair = lane_index() % per_row;
  int group = lane_index() / per_row;

  [[nodiscard]] __device__ static double2 add_groups(double2 sum) {
#pragma unroll
    for (int gap = per_row; gap < warp_size; gap *= 2) {
      sum.x += __shfl_xor_sync(whole_warp, sum.x, gap);
      sum.y += __shfl_xor_sync(whole_warp, sum.y, gap);
    }
    return sum;
  }
};

struct product_job {
  line_runs runs;
  line_product product;
  matrix_ref<double> out;
  bool adds;
  double2* heads;      ///< For each run, the sum of a cut line that starts in it.
  double2* rests;      ///< And that of a cut line that started before.
  index_t* cut_lines;  ///< The line of each run's head, or -1.

  __device__ void finish(index_t line, int col, double sum) const {
    if (col >= out.cols) return;
    const double factor = product.factors[line];
    if (product.intercept != nullptr) sum += product.intercept[col];
    sum = factor == 0 ? 0 : factor * sum;
    out(line, col) = adds ? out(line, col) + sum : sum;
  }
};

template <int Width, class T, class Index>
__device__ double2 gather(const T* values, const Index* indices, int count, const double* strip) {
  using lanes = strip_lanes<Width>;
  const lanes own;
  const double2* const rows = reinterpret_cast<const double2*>(strip) + own.pair;
  double2 sum{0, 0};
  for (int first = 0; first < count; first += warp_size) {
    const int i = first + lane_index();
    // The table is read once, and should not push the strip out of the caches.
    const Index index = i < count ? __ldcs(indices + i) : -1;
    const T value = i < count ? __ldcs(values + i) : 0;
    double2 fetched[lanes::per_row];
#pragma unroll
    for (int step = 0; step < lanes::per_row; ++step) {
      const index_t row = __shfl_sync(whole_warp, index, step * lanes::groups + own.group);
      fetched[step] = row >= 0 ? __ldg(rows + row * lanes::per_row) : double2{0, 0};
    }
#pragma unroll
    for (int step = 0; step < lanes::per_row; ++step) {
      const double scale = __shfl_sync(whole_warp, value, step * lanes::groups + own.group);
      sum.x += scale * fetched[step].x;
      sum.y += scale * fetched[step].y;
    }
  }
  return lanes::add_groups(sum);
}

template <int Width, class T, class Index>
__global__ void __launch_bounds__(block_threads)
    multiply_runs_kernel(const T* values, const Index* indices, product_job job) {
  const index_t run = line_runs::own_run();
  if (run >= job.runs.count) return;
  const strip_lanes<Width> own;
  index_t cut_line = -1;
  job.runs.for_pieces(run, [&](const line_piece& piece) {
    const double2 sum = gather<Width>(values + piece.begin, indices + piece.begin,
                                      static_cast<int>(piece.end - piece.begin), job.product.strip.data);
    if (piece.is_first && piece.is_last) {
      if (own.group < 2) job.finish(piece.line, 2 * own.pair + own.group, own.group == 0 ? sum.x : sum.y);
      return;
    }
    if (piece.is_first) cut_line = piece.line;
    if (own.group == 0) (piece.is_first ? job.heads : job.rests)[run * own.per_row + own.pair] = sum;
  });
  if (lane_index() == 0) job.cut_lines[run] = cut_line;
}

template <int Width>
__global__ void __launch_bounds__(block_threads) join_pieces_kernel(product_job job) {
  const index_t run = line_runs::own_run();
  if (run >= job.runs.count || job.cut_lines[run] < 0) return;
  const strip_lanes<Width> own;
  const index_t line = job.cut_lines[run];
  const index_t last = job.runs.last_run_of(line);
  double2 sum = own.group == 0 ? job.heads[run * own.per_row + own.pair] : double2{0, 0};
#pragma unroll 8
  for (index_t next = run + 1 + own.group; next <= last; next += own.groups) {
    const double2 rest = job.rests[next * own.per_row + own.pair];
    sum.x += rest.x;
    sum.y += rest.y;
  }
  sum = own.add_groups(sum);
  if (own.group < 2) job.finish(line, 2 * own.pair + own.group, own.group == 0 ? sum.x : sum.y);
}

template <int Width, class T>
void launch_product(const session& gpu, const sparse_ref<T>& x, const product_job& job) {
  const auto multiply = [&]<class Index>(const Index* indices) {
    launch(gpu, multiply_runs_kernel<Width, T, Index>, job.runs.shape(), x.values, indices, job);
  };
  x.indices.is_wide ? multiply(static_cast<const std::int64_t*>(x.indices.data))
                    : multiply(static_cast<const std::int32_t*>(x.indices.data));
  launch(gpu, join_pieces_kernel<Width>, job.runs.shape(), job);
}

}  // namespace

template <class T>
void multiply_lines(const executor& k, const sparse_ref<T>& x, const line_product& product,
                    const matrix_ref<double>& out, bool adds) {
  const line_runs runs(x);
  const buffer<double2> pieces = k.allocate<double2>(2, runs.count * product.strip.cols / 2);
  const buffer<index_t> cut_lines = k.allocate<index_t>(runs.count, 1);
  const product_job job{
      runs, product, out, adds, pieces.data(), pieces.data() + pieces.cols(), cut_lines.data()};
  product.strip.cols == narrow_strip ? launch_product<narrow_strip>(k.gpu(), x, job)
                                     : launch_product<wide_strip>(k.gpu(), x, job);
}

PARAXIS_FOR_REALS(multiply_lines);

}  // namespace paraxis::detail::cuda
