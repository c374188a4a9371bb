#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "paraxis/backend/cuda/teams.cuh"
#include "paraxis/primitives/blas/cuda/cublas.hpp"
#include "paraxis/primitives/blas/entry_tasks.hpp"
#include "paraxis/primitives/blas/kernels.hpp"
#include "paraxis/primitives/blas/operand.hpp"

// BLAS on working matrices. gemv is our own kernel: a Householder reduction launches thousands, and ours has
// a lower launch latency than cuBLAS's.
namespace paraxis::detail::cuda {

/// A thread block takes a band of A's rows, and splits each row's dot product into slices, one a thread.
template <class S>
class banded_gemv {
 public:
  static constexpr int threads = 512;
  static constexpr int loads_in_flight = 8;

  explicit banded_gemv(const gemv_job<S>& job) : job_(job), by_rows_(job.a.values.is_row_major()) {
    const auto wanted = std::bit_ceil<std::size_t>(ceil_div(job.a.values.cols, loads_in_flight));
    slices_ = static_cast<int>(by_rows_ ? std::clamp<std::size_t>(wanted, warp_size, threads)
                                        : std::min<std::size_t>(wanted, threads / 16));
    band_ = threads / slices_;
    if (by_rows_ || job.out.empty()) return;
    // Bands are aligned to cache lines. Columns go in reverse, since the previous gemv left the last ones in
    // the cache.
    overhang_ = static_cast<int>(reinterpret_cast<std::uintptr_t>(job.a.values.data) / sizeof(S) % 16);
    job_.a.values = job.a.values.mirrored();
    job_.x.values = job.x.values.transposed().mirrored().transposed();
  }

  [[nodiscard]] index_t blocks() const {
    return job_.out.empty() ? 0 : ceil_div(job_.out.rows + overhang_, band_);
  }

  __device__ void run(index_t block) const {
    __shared__ S sums[threads];
    const int thread = threadIdx.x;
    const int slice = by_rows_ ? thread % slices_ : thread / band_;
    const index_t row = block * band_ + (by_rows_ ? thread / slices_ : thread % band_) - overhang_;
    const bool has_row = row >= 0 && row < job_.out.rows;
    S sum = has_row ? slice_sum(row, slice) : S{};
    if (by_rows_) sum = team_sum(warp_team(), sum);
    sums[thread] = sum;
    __syncthreads();
    if (!has_row || slice > 0) return;
    const int gap = by_rows_ ? warp_size : band_;
    for (int at = gap; at < (by_rows_ ? slices_ : threads); at += gap) sum += sums[thread + at];
    job_.how.store(job_.out(row, 0), sum);
  }

 private:
  [[nodiscard]] __device__ S slice_sum(index_t row, int slice) const {
    const index_t a_step = slices_ * job_.a.values.col_stride;
    const index_t x_step = slices_ * job_.x.values.row_stride;
    const S* a = &job_.a.values(row, slice);
    const S* x = &job_.x.values(slice, 0);
    S sum{};
    for (index_t left = job_.a.values.cols - slice; left > 0; left -= loads_in_flight * slices_) {
      S entries[loads_in_flight];
      S factors[loads_in_flight];
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i, a += a_step, x += x_step) {
        entries[i] = i * slices_ < left ? *a : S{};
        factors[i] = i * slices_ < left ? *x : S{};
      }
#pragma unroll
      for (int i = 0; i < loads_in_flight; ++i) {
        sum += conjugate_if(is_complex<S> && job_.a.is_conjugated, entries[i]) *
               conjugate_if(is_complex<S> && job_.x.is_conjugated, factors[i]);
      }
    }
    return sum;
  }

  gemv_job<S> job_;
  bool by_rows_;
  int slices_;
  int band_;
  int overhang_ = 0;  // The first band starts this far above the first row.
};

template <class S>
__global__ void __launch_bounds__(banded_gemv<S>::threads, is_complex<S> ? 1 : 2)
    gemv_pair_kernel(banded_gemv<S> first, banded_gemv<S> second, index_t first_blocks) {
  if (blockIdx.x < first_blocks) {
    first.run(blockIdx.x);
  } else {
    second.run(blockIdx.x - first_blocks);
  }
}

template <class S>
void gemv_pair(const executor& k, const gemv_job<S>& first, const gemv_job<S>& second) {
  const banded_gemv<S> one(first);
  const banded_gemv<S> other(second);
  launch(k.gpu(), gemv_pair_kernel<S>, {one.blocks() + other.blocks(), one.threads}, one, other,
         one.blocks());
}

template <class S>
void gemm(const executor& k, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
          const epilogue& how) {
  if (out.empty()) return;
  if (a.values.cols == 0) {
    if (!how.accumulates) k.for_entries(out.rows, out.cols, fill_diagonal<S>{out, 0, 0});
  } else if (out.cols > 1) {
    cublas_gemm(k.gpu(), a, b, out, how);
  } else {
    gemv_pair<S>(k, {a, b, out, how}, {});
  }
}

template <class S>
void gemm_batched(const executor& k, const operand<S>& a, const operand<S>& b, const matrix_ref<S>& out,
                  const epilogue& how, const gemm_strides& strides) {
  cublas_gemm(k.gpu(), a, b, out, how, strides);
}

template <class S>
void hemv(const executor& k, const matrix_ref<const S>& a, const S* x, S* y) {
  cublas_hemv(k.gpu(), a, x, y);
}

template <class S>
void herk(const executor& k, const matrix_ref<const S>& columns, const matrix_ref<S>& out) {
  // A smaller herk has too few tiles to fill the GPU, whereas gemm can use split-K.
  if (columns.cols >= 1024 && columns.rows > 1 && columns.row_stride == 1) {
    cublas_herk(k.gpu(), columns, out);
  } else {
    gemm(k, adjoint(columns), as_is(columns), out, assigning);
  }
  k.for_entries(out.rows, out.cols, make_hermitian<S>{out, false});
}

}  // namespace paraxis::detail::cuda
