#pragma once

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/core/operand.hpp"
#include "paraxis/tasks/entries.hpp"

// Products of working matrices. Those with a vector are ours: a reduction launches thousands, and they start
// sooner than cuBLAS's.
namespace paraxis::detail::cuda {

/// out meets A x. As a task it suits an A with contiguous rows, and an item is a row.
template <class S>
struct times_vector {
  operand<S> a;
  operand<S> x;
  matrix_ref<S> out;
  blend how;

  [[nodiscard]] index_t length() const { return a.values.cols; }

  [[nodiscard]] __device__ S partial_sum(index_t row, index_t first, index_t step) const {
    S sum{};
#pragma unroll 8
    for (index_t col = first; col < a.values.cols; col += step) sum += a(row, col) * x(col, 0);
    return sum;
  }

  template <class Team>
  __device__ void operator()(index_t row, const Team& team) const {
    const S sum = team_sum(team, partial_sum(row, team.rank(), team.size()));
    if (team.rank() == 0) how.store(out(row, 0), sum);
  }
};

inline constexpr int band_rows = 16;
inline constexpr int band_slices = widest_team / band_rows;

/// For an A with contiguous columns: a block takes a band of rows, and its threads take the columns in turn.
template <class S>
__global__ void __launch_bounds__(widest_team) band_times_vector_kernel(times_vector<S> job) {
  __shared__ S sums[band_slices][band_rows];
  const int place = threadIdx.x % band_rows;
  const int slice = threadIdx.x / band_rows;
  const int slices = blockDim.x / band_rows;
  const index_t row = index_t{blockIdx.x} * band_rows + place;
  if (row < job.out.rows) sums[slice][place] = job.partial_sum(row, slice, slices);
  __syncthreads();
  if (row >= job.out.rows || slice > 0) return;
  S sum{};
  for (int i = 0; i < slices; ++i) sum += sums[i][place];
  job.how.store(job.out(row, 0), sum);
}

template <class S>
void kernels::product(const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                      const blend& how) const {
  if (out.empty()) return;
  if (a.values.cols == 0) {
    if (!how.adds) for_entries(out.rows, out.cols, fill_diagonal<S>{out, 0, 0});
  } else if (out.cols > 1) {
    blas_product(*session_, a, b, out, how);
  } else if (a.values.is_row_major()) {
    for_items(out.rows, times_vector<S>{a, b, out, how});
  } else {
    launch(*session_, band_times_vector_kernel<S>,
           {ceil_div(out.rows, band_rows), a.values.cols > 64 ? widest_team : 4 * band_rows},
           times_vector<S>{a, b, out, how});
  }
}

template <class S>
void kernels::hermitian_product(const matrix_ref<const S>& a, const S* x, S* y) const {
  blas_hermitian_product(*session_, a, x, y);
}

template <class S>
void kernels::inner_products(const matrix_ref<const S>& columns, const matrix_ref<S>& out) const {
  product(adjoint(columns), as_is(columns), out, assigning);
  for_entries(out.rows, out.cols, make_hermitian<S>{out, false});
}

}  // namespace paraxis::detail::cuda
